"""A filtered page of a short feed and of a long one, and a stranger's moves beside followers."""

import asyncio
import os
import random
import statistics
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack
from functools import partial

from benchmarks.bench.isolation import isolation
from benchmarks.bench.runs import Figures
from brewhouse.ids import new_id
from brewhouse.internal.v1.matchmaking_pb2 import StoredChange
from brewhouse.v1.history_pb2 import CHANGE_KIND_STARTED, Change, ListChangesResponse
from brewhouse_matchmaking import keys
from brewhouse_matchmaking.results.results import append
from brewhouse_server.store import Store
from brewhouse_server.store.transaction import Transaction
from tests.support.stacks import InspectableStack
from tests.support.waiting import wait_until

_PAGE = 100
_BATCH = 500
_PLAYERS = 2_000

_ReadPage = Callable[[], Awaitable[ListChangesResponse]]


async def feed() -> Figures:
    """Each run of the followers is short, so that quiet and loaded spells take turns."""
    pages = await filtered_pages()
    print(f"  {pages}", flush=True)
    runs = [(await isolation(["followers"], seconds=4))["isolation"]["followers"] for _ in range(3)]
    return {"feed": {"pages": pages, "followers": runs, "load_average": os.getloadavg()[0]}}


async def filtered_pages(sizes: Sequence[int] = (10_000, 100_000), reads: int = 40) -> Figures:
    """The feeds are read in turn, so that other work on the machine slows them alike."""
    async with AsyncExitStack() as exits:
        filled = {size: await _filled(exits, size) for size in sizes}
        times_ms: dict[int, list[float]] = {size: [] for size in sizes}
        for size in list(sizes) * reads:
            started = time.perf_counter()
            page = await filled[size][0]()
            times_ms[size].append(1000 * (time.perf_counter() - started))
            assert len(page.changes) == _PAGE
    return {
        str(size): {"median_ms": round(statistics.median(times_ms[size]), 1), "bytes_each": each}
        for size, (_, each) in filled.items()
    }


async def _filled(exits: AsyncExitStack, size: int) -> tuple[_ReadPage, int]:
    """How to read one player's changes, which are spread evenly, and Redis's bytes a change."""
    stack = await exits.enter_async_context(InspectableStack())
    store = await exits.enter_async_context(Store(stack.redis_settings))
    wanted, others = new_id(), [new_id() for _ in range(_PLAYERS)]
    for start in range(0, size, _BATCH):
        transaction = Transaction(store)
        for at in range(start, start + _BATCH):
            change = Change(kind=CHANGE_KIND_STARTED, game_id=new_id())
            change.game.game_id = change.game_id
            for one in (random.choice(others), others[0] if at % (size // _PAGE) else wanted):
                change.game.occupants.add(player_id=one)
            append(transaction, StoredChange(change=change, public=True))
        await transaction.commit()

    async def is_filed() -> bool:
        return int(await store.call("GET", keys.FILED) or 0) == size

    await wait_until(is_filed, "the changes to be filed", timeout=600)
    stored = [key async for key in store.scan("mm:*")]
    used = await asyncio.gather(*(store.call("MEMORY", "USAGE", key) for key in stored))
    client = await exits.enter_async_context(stack.client(grpc=True))
    return partial(client.history.list_changes, player_id=wanted), sum(filter(None, used)) // size
