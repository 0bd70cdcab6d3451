"""The settings of the matchmaking service."""

from pydantic import Field

from brewhouse_server.settings import AddressList, ServiceSettings


class MatchmakingSettings(ServiceSettings):
    engine_addresses: AddressList = Field(
        description="The engines, as host:port. A name may resolve to many replicas.",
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
