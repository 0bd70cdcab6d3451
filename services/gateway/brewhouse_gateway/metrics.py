"""What the gateway measures, beside what every service does."""

from prometheus_client import Counter, Gauge, Histogram

from brewhouse_server.reasons import Code
from brewhouse_server.telemetry.metrics import LATENCY_BUCKETS

LIMIT_REFUSALS = Counter(
    "brewhouse_limit_refusals", "Calls that a limit has refused.", labelnames=["limit"]
)
EXPIRED_GUESTS = Counter("brewhouse_expired_guests", "Idle guests whose accounts were deleted.")
CODE_SIGN_INS = Counter("brewhouse_code_sign_ins", "Sign-ins with a code, by its kind.", ["kind"])

_MOVE_ANSWERS = Histogram(
    "brewhouse_move_answer_seconds",
    "How long a move waits for its answer, as a call or on a Play stream.",
    ["code"],
    buckets=LATENCY_BUCKETS,
)
# Each series starts at zero, or a rate would miss the first failures.
MOVE_ANSWERS = {code: _MOVE_ANSWERS.labels(code.name) for code in Code}

# Every gateway reports these two gauges for the whole deployment.
WEBHOOK_LAG = Gauge(
    "brewhouse_webhook_lag_seconds", "The age of the oldest delivery that is still pending."
)
WEBHOOK_PENDING = Gauge(
    "brewhouse_webhook_pending_deliveries", "Deliveries that no receiver has accepted yet."
)
WEBHOOK_ATTEMPTS = Counter("brewhouse_webhook_attempts", "Attempts to deliver.", ["result"])
PUSH_ATTEMPTS = Counter("brewhouse_push_attempts", "Attempts to push to a browser.", ["result"])
REFUSED_CONNECTIONS = Counter(
    "brewhouse_refused_connections", "HTTP connections closed at once, for want of open files."
)
OPEN_SOCKETS = Gauge("brewhouse_open_sockets", "WebSockets that are open.")
