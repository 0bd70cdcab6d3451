"""The metrics of webhooks. Every gateway reports the gauges for the whole deployment."""

from prometheus_client import Counter, Gauge

WEBHOOK_LAG = Gauge(
    "brewhouse_webhook_lag_seconds", "The age of the oldest delivery that is still pending."
)
WEBHOOK_PENDING = Gauge(
    "brewhouse_webhook_pending_deliveries", "Deliveries that no receiver has accepted yet."
)
WEBHOOK_ATTEMPTS = Counter("brewhouse_webhook_attempts", "Attempts to deliver.", ["result"])
