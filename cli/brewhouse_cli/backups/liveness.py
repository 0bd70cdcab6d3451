"""Finds out whether a deployment's services are running."""

import asyncio

from brewhouse_engine.archive.places import Place
from brewhouse_engine.deployment.files import HEARTBEAT
from brewhouse_engine.deployment.journal_writer import HEARTBEAT_SECONDS
from brewhouse_server.store import Store

# Each service listens on one of these for as long as it runs.
_CHANNELS = (b"engine:", b"gateway:", b"outbox:")
_LOOKS = 20
_BEATS_OF_SILENCE = 5


async def services_use(store: Store) -> bool:
    replies = await store.on_each_primary("PUBSUB", "CHANNELS")
    return any(channel.startswith(_CHANNELS) for reply in replies for channel in reply)


async def engines_write_to(place: Place) -> bool:
    """Watches the heartbeat change, so that no two machines' clocks need agree."""
    if (first := await place.read(HEARTBEAT)) is None:
        return False
    for _ in range(_LOOKS):
        await asyncio.sleep(_BEATS_OF_SILENCE * HEARTBEAT_SECONDS / _LOOKS)
        if await place.read(HEARTBEAT) != first:
            return True
    return False
