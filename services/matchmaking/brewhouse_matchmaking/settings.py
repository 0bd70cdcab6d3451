"""The settings of the matchmaking service."""

from pydantic import Field

from brewhouse_server.settings import AddressList, OneAddress, ServiceSettings


class MatchmakingSettings(ServiceSettings):
    engine_addresses: AddressList = Field(
        description="The engines, as host:port. A name may resolve to many replicas.",
    )
    engine_balancer: OneAddress | None = Field(
        default=None,
        description="A load balancer before the engines, as `host:port`. It is asked for their "
        "addresses, in case a cached name lacks the new ones.",
    )
    ticket_seconds: int = Field(
        default=90,
        ge=60,
        le=3600,
        description="How long a ticket for a live game waits without being polled or watched.",
    )
    table_idle_seconds: int = Field(
        default=1800,
        ge=60,
        le=30 * 86_400,
        description="How long a table stays open with no change and none of its players watching.",
    )
