# Run with `promtool test rules`. Each alert stays quiet while all is well, and then fires.
rule_files:
  - alerts.yml
evaluation_interval: 1m
tests:
  - interval: 1m
    input_series:
      - series: 'up{job="brewhouse-engine",instance="a"}'
        values: 1x30 stale
      - series: 'up{job="brewhouse-matchmaking"}'
        values: 1x60
      - series: 'up{job="brewhouse-gateway",instance="b"}'
        values: 0x60
      - series: 'up{job="brewhouse-gateway",instance="c"}'
        values: 1x60
    alert_rule_test:
      - {alertname: BrewhouseServiceDown, eval_time: 29m}
      - alertname: BrewhouseServiceDown
        eval_time: 55m
        exp_alerts:
          - exp_labels: {severity: critical, job: brewhouse-engine}
            exp_annotations:
              summary: brewhouse-engine has no replica that answers.
  - interval: 1m
    input_series:
      - series: 'up{job="brewhouse-engine",instance="a"}'
        values: 1x30 0x30
      - series: 'up{job="another"}'
        values: 0x60
    alert_rule_test:
      - {alertname: BrewhouseReplicaDown, eval_time: 29m}
      - alertname: BrewhouseReplicaDown
        eval_time: 55m
        exp_alerts:
          - exp_labels: {severity: warning, job: brewhouse-engine, instance: a}
            exp_annotations:
              summary: a of brewhouse-engine doesn't answer.
  - interval: 1m
    input_series:
      - series: 'brewhouse_ready{job="brewhouse-engine",instance="a"}'
        values: 1x30 0x30
      - series: 'brewhouse_ready{job="brewhouse-engine",instance="b"}'
        values: 0x60
    alert_rule_test:
      - {alertname: BrewhouseNotReady, eval_time: 29m}
      - alertname: BrewhouseNotReady
        eval_time: 55m
        exp_alerts:
          - exp_labels: {severity: critical, job: brewhouse-engine}
            exp_annotations:
              summary: brewhouse-engine runs, but no replica of it can do its work.
  - interval: 1m
    input_series:
      - series: 'brewhouse_calls_total{job="brewhouse-gateway",code="OK"}'
        values: 0+60x60
      - series: 'brewhouse_calls_total{job="brewhouse-gateway",code="ABORTED"}'
        values: 0+60x60
      - series: 'brewhouse_calls_total{job="brewhouse-gateway",code="UNAVAILABLE"}'
        values: 0+1x30 30+20x30
    alert_rule_test:
      - {alertname: BrewhouseCallsFailing, eval_time: 29m}
      - alertname: BrewhouseCallsFailing
        eval_time: 55m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: More than 5% of calls fail through the server's fault.
  - interval: 1m
    input_series:
      - series: 'brewhouse_move_duration_seconds_bucket{le="0.5"}'
        values: 0+60x30 1800x30
      - series: 'brewhouse_move_duration_seconds_bucket{le="1"}'
        values: 0+60x60
      - series: 'brewhouse_move_duration_seconds_bucket{le="+Inf"}'
        values: 0+60x60
    alert_rule_test:
      - {alertname: BrewhouseMovesSlow, eval_time: 29m}
      - alertname: BrewhouseMovesSlow
        eval_time: 55m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: One move in a hundred takes more than half a second.
  - interval: 1m
    input_series:
      - series: 'brewhouse_event_loop_lag_seconds_bucket{job="brewhouse-engine",instance="a",le="0.1"}'
        values: 0+60x30 1800x30
      - series: 'brewhouse_event_loop_lag_seconds_bucket{job="brewhouse-engine",instance="a",le="0.25"}'
        values: 0+60x60
      - series: 'brewhouse_event_loop_lag_seconds_bucket{job="brewhouse-engine",instance="a",le="+Inf"}'
        values: 0+60x60
    alert_rule_test:
      - {alertname: BrewhouseEventLoopLagging, eval_time: 29m}
      - alertname: BrewhouseEventLoopLagging
        eval_time: 55m
        exp_alerts:
          - exp_labels: {severity: warning, job: brewhouse-engine, instance: a}
            exp_annotations:
              summary: a of brewhouse-engine is short of CPU.
  - interval: 1m
    input_series:
      - series: 'brewhouse_deadline_lateness_seconds_bucket{le="5"}'
        values: 0+60x30 1800x30
      - series: 'brewhouse_deadline_lateness_seconds_bucket{le="10"}'
        values: 0+60x60
      - series: 'brewhouse_deadline_lateness_seconds_bucket{le="+Inf"}'
        values: 0+60x60
    alert_rule_test:
      - {alertname: BrewhouseDeadlinesLate, eval_time: 29m}
      - alertname: BrewhouseDeadlinesLate
        eval_time: 55m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Timeouts are logged more than five seconds after clocks run out.
  - interval: 1m
    input_series:
      - series: 'brewhouse_broken_games'
        values: 0x30 1x30
    alert_rule_test:
      - {alertname: BrewhouseGamesBroken, eval_time: 29m}
      - alertname: BrewhouseGamesBroken
        eval_time: 55m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: The log of an unfinished game doesn't replay.
  - interval: 1m
    input_series:
      - series: 'brewhouse_redis_failures_total'
        values: 0x26 9x4 9+5x30
    alert_rule_test:
      - {alertname: BrewhouseRedisFailing, eval_time: 29m}
      - alertname: BrewhouseRedisFailing
        eval_time: 55m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Redis keeps failing to answer, or to replicate.
  - interval: 1m
    input_series:
      - series: 'brewhouse_redis_memory_bytes{instance="a"}'
        values: 70x30 90x30
      - series: 'brewhouse_redis_memory_limit_bytes{instance="a"}'
        values: 100x60
      - series: 'brewhouse_redis_memory_bytes{instance="unlimited"}'
        values: 70x60
      - series: 'brewhouse_redis_memory_limit_bytes{instance="unlimited"}'
        values: 0x60
    alert_rule_test:
      - {alertname: BrewhouseRedisFilling, eval_time: 29m}
      - alertname: BrewhouseRedisFilling
        eval_time: 55m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Redis has used more than 80% of its memory.
  - interval: 1m
    input_series:
      - series: 'brewhouse_redis_replicas'
        values: 2x30 1x30
    alert_rule_test:
      - {alertname: BrewhouseRedisReplicaLost, eval_time: 29m}
      - alertname: BrewhouseRedisReplicaLost
        eval_time: 55m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: A replica of Redis is away or behind.
  - interval: 1m
    input_series:
      - series: 'brewhouse_loop_failures_total{job="brewhouse-engine",loop="deadlines"}'
        values: 0x24 3x6 3+1x30
    alert_rule_test:
      - {alertname: BrewhouseBackgroundWorkFailing, eval_time: 29m}
      - alertname: BrewhouseBackgroundWorkFailing
        eval_time: 55m
        exp_alerts:
          - exp_labels: {severity: warning, job: brewhouse-engine, loop: deadlines}
            exp_annotations:
              summary: The deadlines loop of brewhouse-engine keeps failing.
  - interval: 1m
    input_series:
      - series: 'brewhouse_outbox_lag_seconds{outbox="engine",group="notices"}'
        values: 1x30 0+60x30
    alert_rule_test:
      - {alertname: BrewhouseOutboxLagging, eval_time: 29m}
      - alertname: BrewhouseOutboxLagging
        eval_time: 55m
        exp_alerts:
          - exp_labels: {severity: warning, outbox: engine, group: notices}
            exp_annotations:
              summary: notices is over a minute behind the engine outbox.
  - interval: 1m
    input_series:
      - series: 'brewhouse_outbox_set_aside_messages{outbox="engine"}'
        values: 0x30 1x30
    alert_rule_test:
      - {alertname: BrewhouseMessagesSetAside, eval_time: 29m}
      - alertname: BrewhouseMessagesSetAside
        eval_time: 55m
        exp_alerts:
          - exp_labels: {severity: warning, outbox: engine}
            exp_annotations:
              summary: A message of the engine outbox waits for an admin.
  - interval: 1m
    input_series:
      - series: 'brewhouse_unstarted_matches'
        values: 0x25 4x4 2x30
    alert_rule_test:
      - {alertname: BrewhouseMatchesNotStarting, eval_time: 29m}
      - alertname: BrewhouseMatchesNotStarting
        eval_time: 55m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Players were matched, and are still waiting for their game.
  - interval: 1m
    input_series:
      - series: 'brewhouse_webhook_lag_seconds'
        values: 1500+60x60
    alert_rule_test:
      - {alertname: BrewhouseWebhooksLagging, eval_time: 29m}
      - alertname: BrewhouseWebhooksLagging
        eval_time: 55m
        exp_alerts:
          - exp_labels: {severity: info}
            exp_annotations:
              summary: A webhook has been undelivered for over an hour.
  - interval: 1m
    input_series:
      - series: 'brewhouse_archivings_total{result="archived"}'
        values: 0+60x60
      - series: 'brewhouse_archivings_total{result="failed"}'
        values: 0x5 1x25 1+1x30
    alert_rule_test:
      - {alertname: BrewhouseArchivingFails, eval_time: 29m}
      - alertname: BrewhouseArchivingFails
        eval_time: 55m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Finished games can't be archived, and stay in Redis.
  - interval: 1m
    input_series:
      - series: 'brewhouse_loop_last_step_timestamp_seconds{instance="a",loop="match"}'
        values: 0+60x30 1800x30
      - series: 'brewhouse_loop_pause_seconds{instance="a",loop="match"}'
        values: 1x60
      - series: 'brewhouse_loop_last_step_timestamp_seconds{instance="a",loop="hourly"}'
        values: 0x60
      - series: 'brewhouse_loop_pause_seconds{instance="a",loop="hourly"}'
        values: 3600x60
    alert_rule_test:
      - {alertname: BrewhouseBackgroundWorkHung, eval_time: 40m}
      - alertname: BrewhouseBackgroundWorkHung
        eval_time: 55m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a, loop: match}
            exp_annotations:
              summary: The match loop of a has finished no step for ten minutes.
  - interval: 5m
    input_series:
      - series: brewhouse_last_backup_timestamp_seconds
        values: 3600x360
    alert_rule_test:
      - {alertname: BrewhouseBackupOld, eval_time: 26h}
      - alertname: BrewhouseBackupOld
        eval_time: 28h
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: No backup has finished for over a day.
  - interval: 1m
    input_series:
      - series: 'brewhouse_clock_skew_seconds{instance="a"}'
        values: 0.1x30 -20x30
    alert_rule_test:
      - {alertname: BrewhouseClockSkewed, eval_time: 29m}
      - alertname: BrewhouseClockSkewed
        eval_time: 55m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations:
              summary: The clock of a is over two seconds from Redis's.
  - interval: 1m
    input_series:
      - series: 'brewhouse_move_answer_seconds_count{code="OK"}'
        values: 0+900x480
      - series: 'brewhouse_move_answer_seconds_count{code="ABORTED"}'
        values: 0+100x480
      - series: 'brewhouse_move_answer_seconds_count{code="UNAVAILABLE"}'
        values: 0x99 300x260 300+100x80 8300x40
    alert_rule_test:
      # A bad minute, like a failover, wakes nobody.
      - {alertname: BrewhouseBudgetBurningFast, eval_time: 104m}
      - {alertname: BrewhouseBudgetBurningSteadily, eval_time: 120m}
      - alertname: BrewhouseBudgetBurningFast
        eval_time: 400m
        exp_alerts:
          - exp_labels: {severity: critical, objective: success}
            exp_annotations:
              summary: Moves used 2% of the month's success budget in an hour.
      - alertname: BrewhouseBudgetBurningSteadily
        eval_time: 430m
        exp_alerts:
          - exp_labels: {severity: warning, objective: success}
            exp_annotations:
              summary: Moves used 5% of the month's success budget in six hours.
      # Each ends with its short window, while the long one is still high.
      - {alertname: BrewhouseBudgetBurningFast, eval_time: 450m}
      - {alertname: BrewhouseBudgetBurningSteadily, eval_time: 475m}
  - interval: 1m
    input_series:
      - series: 'brewhouse_move_answer_seconds_count{code="OK"}'
        values: 0+1000x480
      - series: 'brewhouse_move_answer_seconds_bucket{code="OK",le="0.25"}'
        values: 0+1000x99 99000+1000x260 359500+500x79 400000+1000x40
    alert_rule_test:
      # A bad minute, like a failover, wakes nobody.
      - {alertname: BrewhouseBudgetBurningFast, eval_time: 104m}
      - {alertname: BrewhouseBudgetBurningSteadily, eval_time: 120m}
      - alertname: BrewhouseBudgetBurningFast
        eval_time: 400m
        exp_alerts:
          - exp_labels: {severity: critical, objective: latency}
            exp_annotations:
              summary: Moves used 2% of the month's latency budget in an hour.
      - alertname: BrewhouseBudgetBurningSteadily
        eval_time: 430m
        exp_alerts:
          - exp_labels: {severity: warning, objective: latency}
            exp_annotations:
              summary: Moves used 5% of the month's latency budget in six hours.
      # Each ends with its short window, while the long one is still high.
      - {alertname: BrewhouseBudgetBurningFast, eval_time: 450m}
      - {alertname: BrewhouseBudgetBurningSteadily, eval_time: 475m}
