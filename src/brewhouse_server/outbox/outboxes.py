"""The outboxes that there are.

A message is a stream entry whose field `m` is a serialized protobuf. One that an admin has sent
again also has `only`, the group that it is for.
"""

from dataclasses import dataclass

from brewhouse_server.store import Store

ENGINE_PARTITIONS = 16
"""Part of the stored format: it decides which keys a game has."""


@dataclass(frozen=True, slots=True)
class Outbox:
    name: str
    streams: tuple[str, ...]
    groups: tuple[str, ...]
    """Every reader. A message is kept until all of them have finished it."""

    @property
    def channel(self) -> str:
        """Signalled after each write, with the stream's key, or with nothing for any stream."""
        return f"outbox:{self.name}"

    async def post(self, store: Store, message: bytes) -> None:
        """For news that no other write has to be atomic with."""
        await store.call("XADD", self.streams[0], "*", "m", message)
        await store.publish(self.channel)


def set_aside_key(stream: str) -> str:
    return f"{stream}:set-aside"


ENGINE_OUTBOX = Outbox(
    "engine",
    streams=tuple(f"engine:{{p{number}}}:outbox" for number in range(ENGINE_PARTITIONS)),
    groups=("matchmaking", "tournaments", "notices"),
)
MATCHMAKING_OUTBOX = Outbox("matchmaking", streams=("mm:{mm}:outbox",), groups=("notices",))
OUTBOXES = (ENGINE_OUTBOX, MATCHMAKING_OUTBOX)
