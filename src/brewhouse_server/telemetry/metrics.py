"""The metrics that every service has."""

from prometheus_client import Counter, Gauge, Histogram

LATENCY_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5)

CALLS = Counter("brewhouse_calls", "Calls that have ended.", ["method", "code"])
CALL_DURATION = Histogram(
    "brewhouse_call_duration_seconds",
    "How long unary calls take.",
    ["method"],
    buckets=LATENCY_BUCKETS,
)
OPEN_STREAMS = Gauge("brewhouse_open_streams", "Streaming calls in progress.", ["method"])
EVENT_LOOP_LAG = Histogram(
    "brewhouse_event_loop_lag_seconds", "How late a timer fires.", buckets=LATENCY_BUCKETS
)
CLOCK_SKEW = Gauge(
    "brewhouse_clock_skew_seconds", "How far this machine's clock is ahead of the shared clock."
)
READY = Gauge("brewhouse_ready", "1 while the service can do its work.")
REDIS_FAILURES = Counter(
    "brewhouse_redis_failures", "Batches that Redis did not answer or did not replicate."
)
FAILOVER_HELD = Gauge(
    "brewhouse_redis_failover_held", "1 while play goes on without a replica, and so no failover."
)
DROPPED_LOG_LINES = Counter(
    "brewhouse_dropped_log_lines", "Lines of logging that a full disk or pipe did not take."
)
LOOP_FAILURES = Counter("brewhouse_loop_failures", "Failures of background work.", ["loop"])
LOOP_LAST_STEP = Gauge(
    "brewhouse_loop_last_step_timestamp_seconds", "When a loop last finished a step.", ["loop"]
)
LOOP_PAUSE = Gauge("brewhouse_loop_pause_seconds", "How long a loop rests between steps.", ["loop"])
OUTBOX_LAG = Gauge(
    "brewhouse_outbox_lag_seconds",
    "The age of the oldest message that a group has not finished.",
    ["outbox", "group"],
)
OUTBOX_SET_ASIDE = Gauge(
    "brewhouse_outbox_set_aside_messages", "Messages that wait for an admin.", ["outbox"]
)
