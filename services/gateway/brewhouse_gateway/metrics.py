"""What the gateway measures, beside what every service does."""

from prometheus_client import Counter, Gauge

LIMIT_REFUSALS = Counter(
    "brewhouse_limit_refusals", "Calls that a limit has refused.", labelnames=["limit"]
)
EXPIRED_GUESTS = Counter("brewhouse_expired_guests", "Idle guests whose accounts were deleted.")

# Every gateway reports these two gauges for the whole deployment.
WEBHOOK_LAG = Gauge(
    "brewhouse_webhook_lag_seconds", "The age of the oldest delivery that is still pending."
)
WEBHOOK_PENDING = Gauge(
    "brewhouse_webhook_pending_deliveries", "Deliveries that no receiver has accepted yet."
)
WEBHOOK_ATTEMPTS = Counter("brewhouse_webhook_attempts", "Attempts to deliver.", ["result"])
REFUSED_CONNECTIONS = Counter(
    "brewhouse_refused_connections", "HTTP connections closed at once, for want of open files."
)
