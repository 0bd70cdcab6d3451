"""Keeps every service away from a Redis that has been rewound, or is being restored."""

from brewhouse.errors import BrewhouseError
from brewhouse_server.journal import keys
from brewhouse_server.store import Store
from brewhouse_server.store.checks import RESTORING_KEY


class RewoundError(BrewhouseError):
    def __init__(self) -> None:
        super().__init__(
            "Redis is behind its journal, so it has been rewound, or a restore has taken its "
            "place; to go on from it, stop the services and run `brewhouse restore --in-place`."
        )


async def refuse_if_rewound(store: Store) -> None:
    """Only engines read the journal. One that finds Redis behind it leaves word for the rest."""
    if await store.call("HEXISTS", keys.DEPLOYMENT, keys.REWOUND) or await store.call(
        "EXISTS", RESTORING_KEY
    ):
        raise RewoundError
