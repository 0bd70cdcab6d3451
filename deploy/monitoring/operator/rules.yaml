# Generated from ../prometheus/alerts.yml by `make monitoring`.
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: brewhouse
spec:
  # Each alert has an entry, under its name, in docs/runbook.md.
  groups:
    - name: brewhouse
      rules:
        - alert: BrewhouseServiceDown
          expr: |
            label_replace(absent(up{job="brewhouse-engine"} == 1), "job", "brewhouse-engine", "", "")
            or label_replace(absent(up{job="brewhouse-matchmaking"} == 1), "job", "brewhouse-matchmaking", "", "")
            or label_replace(absent(up{job="brewhouse-gateway"} == 1), "job", "brewhouse-gateway", "", "")
          for: 1m
          labels: {severity: critical}
          annotations:
            summary: "{{ $labels.job }} has no replica that answers."
        - alert: BrewhouseReplicaDown
          expr: up{job=~"brewhouse-.+"} == 0
          for: 30s
          labels: {severity: warning}
          annotations:
            summary: "{{ $labels.instance }} of {{ $labels.job }} doesn't answer."
        - alert: BrewhouseNotReady
          expr: max by (job) (brewhouse_ready) == 0
          for: 1m
          labels: {severity: critical}
          annotations:
            summary: "{{ $labels.job }} runs, but no replica of it can do its work."
        - alert: BrewhouseCallsFailing
          expr: |
            sum(rate(brewhouse_calls_total{job="brewhouse-gateway",code=~"INTERNAL|UNKNOWN|UNAVAILABLE|DATA_LOSS"}[5m]))
            / sum(rate(brewhouse_calls_total{job="brewhouse-gateway"}[5m])) > 0.05
          for: 10m
          labels: {severity: critical}
          annotations:
            summary: More than 5% of calls fail through the server's fault.
        - alert: BrewhouseMovesSlow
          expr: histogram_quantile(0.99, sum by (le) (rate(brewhouse_move_duration_seconds_bucket[5m]))) > 0.5
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: One move in a hundred takes more than half a second.
        - alert: BrewhouseEventLoopLagging
          expr: |
            histogram_quantile(0.9, sum by (job, instance, le) (rate(brewhouse_event_loop_lag_seconds_bucket[5m]))) > 0.1
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: "{{ $labels.instance }} of {{ $labels.job }} is short of CPU."
        - alert: BrewhouseDeadlinesLate
          expr: histogram_quantile(0.9, sum by (le) (rate(brewhouse_deadline_lateness_seconds_bucket[5m]))) > 5
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: Timeouts are logged more than five seconds after clocks run out.
        - alert: BrewhouseGamesBroken
          expr: max(brewhouse_broken_games) > 0
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: The log of an unfinished game doesn't replay.
        - alert: BrewhouseRedisFailing
          expr: sum(rate(brewhouse_redis_failures_total[2m])) > 0
          for: 5m
          labels: {severity: critical}
          annotations:
            summary: Redis keeps failing to answer, or to replicate.
        - alert: BrewhouseRedisFilling
          expr: max(brewhouse_redis_memory_bytes / (brewhouse_redis_memory_limit_bytes > 0)) > 0.8
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: Redis has used more than 80% of its memory.
        - alert: BrewhouseRedisReplicaLost
          expr: |
            max(brewhouse_redis_replicas) < max(max_over_time(brewhouse_redis_replicas[1d]))
            or max(brewhouse_redis_failover_held) > 0
          for: 10m
          labels: {severity: warning}
          annotations:
            summary: A replica of Redis is away or behind.
        - alert: BrewhouseArchivingFails
          expr: sum(rate(brewhouse_archivings_total{result="failed"}[10m])) > 0
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: Finished games can't be archived, and stay in Redis.
        - alert: BrewhouseBackgroundWorkFailing
          expr: sum by (job, loop) (rate(brewhouse_loop_failures_total[5m])) > 0
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: "The {{ $labels.loop }} loop of {{ $labels.job }} keeps failing."
        - alert: BrewhouseBackgroundWorkHung
          expr: time() - brewhouse_loop_last_step_timestamp_seconds - brewhouse_loop_pause_seconds > 600
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: "The {{ $labels.loop }} loop of {{ $labels.instance }} has finished no step for ten minutes."
        - alert: BrewhouseOutboxLagging
          expr: max by (outbox, group) (brewhouse_outbox_lag_seconds) > 60
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: "{{ $labels.group }} is over a minute behind the {{ $labels.outbox }} outbox."
        - alert: BrewhouseMessagesSetAside
          expr: max by (outbox) (brewhouse_outbox_set_aside_messages) > 0
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: "A message of the {{ $labels.outbox }} outbox waits for an admin."
        - alert: BrewhouseMatchesNotStarting
          expr: max(min_over_time(brewhouse_unstarted_matches[5m])) > 0
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: Players were matched, and are still waiting for their game.
        - alert: BrewhouseWebhooksLagging
          expr: max(brewhouse_webhook_lag_seconds) > 3600
          for: 5m
          labels: {severity: info}
          annotations:
            summary: A webhook has been undelivered for over an hour.
        # The time is 0 until the first backup, so a deployment that has none is told too.
        - alert: BrewhouseBackupOld
          expr: time() - max(brewhouse_last_backup_timestamp_seconds) > 26 * 3600
          for: 30m
          labels: {severity: warning}
          annotations:
            summary: No backup has finished for over a day.
        - alert: BrewhouseClockSkewed
          expr: abs(brewhouse_clock_skew_seconds) > 2
          for: 5m
          labels: {severity: warning}
          annotations:
            summary: "The clock of {{ $labels.instance }} is over two seconds from Redis's."
    # The two objectives for moves, over 30 days: 99.9% don't fail by the server's fault, and 99% are
    # answered in 250 ms. A burn rate of 1 would use up what an objective allows in just that time.
    - name: brewhouse-objectives
      rules:
        - record: objective:brewhouse_burn_rate:5m
          labels: {objective: success}
          expr: |
            sum(rate(brewhouse_move_answer_seconds_count{code=~"UNAVAILABLE|INTERNAL"}[5m]))
            / sum(rate(brewhouse_move_answer_seconds_count[5m])) / 0.001
        - record: objective:brewhouse_burn_rate:5m
          labels: {objective: latency}
          expr: |
            (1 - sum(rate(brewhouse_move_answer_seconds_bucket{le="0.25"}[5m]))
            / sum(rate(brewhouse_move_answer_seconds_count[5m]))) / 0.01
        - record: objective:brewhouse_burn_rate:30m
          labels: {objective: success}
          expr: |
            sum(rate(brewhouse_move_answer_seconds_count{code=~"UNAVAILABLE|INTERNAL"}[30m]))
            / sum(rate(brewhouse_move_answer_seconds_count[30m])) / 0.001
        - record: objective:brewhouse_burn_rate:30m
          labels: {objective: latency}
          expr: |
            (1 - sum(rate(brewhouse_move_answer_seconds_bucket{le="0.25"}[30m]))
            / sum(rate(brewhouse_move_answer_seconds_count[30m]))) / 0.01
        - record: objective:brewhouse_burn_rate:1h
          labels: {objective: success}
          expr: |
            sum(rate(brewhouse_move_answer_seconds_count{code=~"UNAVAILABLE|INTERNAL"}[1h]))
            / sum(rate(brewhouse_move_answer_seconds_count[1h])) / 0.001
        - record: objective:brewhouse_burn_rate:1h
          labels: {objective: latency}
          expr: |
            (1 - sum(rate(brewhouse_move_answer_seconds_bucket{le="0.25"}[1h]))
            / sum(rate(brewhouse_move_answer_seconds_count[1h]))) / 0.01
        - record: objective:brewhouse_burn_rate:6h
          labels: {objective: success}
          expr: |
            sum(rate(brewhouse_move_answer_seconds_count{code=~"UNAVAILABLE|INTERNAL"}[6h]))
            / sum(rate(brewhouse_move_answer_seconds_count[6h])) / 0.001
        - record: objective:brewhouse_burn_rate:6h
          labels: {objective: latency}
          expr: |
            (1 - sum(rate(brewhouse_move_answer_seconds_bucket{le="0.25"}[6h]))
            / sum(rate(brewhouse_move_answer_seconds_count[6h]))) / 0.01
        # The long window says that it matters, and the short one that it is still going on.
        - alert: BrewhouseBudgetBurningFast
          expr: objective:brewhouse_burn_rate:1h > 14.4 and objective:brewhouse_burn_rate:5m > 14.4
          for: 2m
          labels: {severity: critical}
          annotations:
            summary: "Moves used 2% of the month's {{ $labels.objective }} budget in an hour."
        - alert: BrewhouseBudgetBurningSteadily
          expr: objective:brewhouse_burn_rate:6h > 6 and objective:brewhouse_burn_rate:30m > 6
          for: 15m
          labels: {severity: warning}
          annotations:
            summary: "Moves used 5% of the month's {{ $labels.objective }} budget in six hours."
