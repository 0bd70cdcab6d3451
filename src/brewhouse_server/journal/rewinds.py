"""Keeps every service away from a Redis that has been rewound or moved, or is being restored."""

import asyncio

from brewhouse.errors import BrewhouseError
from brewhouse_server.journal import keys
from brewhouse_server.store import Store
from brewhouse_server.store.checks import RESTORING_KEY


class RewoundError(BrewhouseError):
    sentence = (
        "Redis is behind its journal, so it has been rewound, or a restore has taken its "
        "place; to go on from it, stop the services and run `brewhouse restore --in-place`."
    )

    def __init__(self) -> None:
        super().__init__(self.sentence)


class MovedError(RewoundError):
    sentence = (
        "This server has been moved with `brewhouse backup --move`, so it serves no more; to call "
        "the move off, run `brewhouse restore --move` on that backup, into a new folder or Redis."
    )


async def refuse_if_rewound(store: Store) -> None:
    """Only engines read the journal. One that finds Redis behind it leaves word for the rest."""
    (rewound, moved), restoring = await asyncio.gather(
        store.call("HMGET", keys.DEPLOYMENT, keys.REWOUND, keys.MOVED),
        store.call("EXISTS", RESTORING_KEY),
    )
    if rewound or restoring:
        raise RewoundError
    if moved == b"1":
        raise MovedError
