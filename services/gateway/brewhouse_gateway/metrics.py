"""What the gateway measures, beside what every service does."""

from prometheus_client import Counter

LIMIT_REFUSALS = Counter(
    "brewhouse_limit_refusals", "Calls that a limit has refused.", labelnames=["limit"]
)
