"""Whether a move costs the same with ten times the live games, or the stored ones."""

import asyncio
from contextlib import AsyncExitStack

from benchmarks.bench.comparison import STEADY_RATE, take_turns
from benchmarks.bench.ours import connect_store, new_stack, ours
from benchmarks.bench.runs import GAMES_AT_ONCE, Contender, Figures, ratio, sum_up
from brewhouse.ids import new_id
from brewhouse_cli.load.pace import UNPACED
from brewhouse_engine.storage import keys
from brewhouse_server.store import Store

_STORED_GAMES = 1_000
_SIZES = {"base": (1, 1), "live_x10": (10, 1), "stored_x10": (1, 10)}


async def growth(runs: int, seconds: float) -> Figures:
    """Each size has a stack of its own. All move at one rate, so they batch alike."""
    contenders: dict[str, Contender] = {}
    async with AsyncExitStack() as exits:
        for name, (live, stored) in _SIZES.items():
            stack = await exits.enter_async_context(new_stack())
            contenders[name] = await exits.enter_async_context(ours(stack, live * GAMES_AT_ONCE))
            # So many unpaced games can overload it, which is no matter in a warm-up.
            await contenders[name].play(UNPACED, seconds)
            async with connect_store(stack) as store:
                await _copy_finished_games(store, stored * _STORED_GAMES)
        turns = await take_turns(contenders, STEADY_RATE, runs, seconds)
    ratios = {
        f"cpu_ratio_{name}": ratio(turns[name], turns["base"], "cpu_us_per_move")
        for name in list(turns)[1:]
    }
    return {"growth": ratios | {name: sum_up(its_runs) for name, its_runs in turns.items()}}


async def _copy_finished_games(store: Store, wanted: int) -> None:
    """Copies the warm-up's games under new ids, since playing so many would take minutes."""
    finished = [
        game_id.decode()
        for partition in keys.PARTITIONS
        for game_id in await store.call("ZRANGE", partition.finished, 0, -1)
    ]

    async def copy(original: str) -> None:
        source, game_id = keys.partition_of(original), new_id()
        partition = keys.partition_of(game_id)
        await store.call("COPY", source.log(original), partition.log(game_id))
        end_time_ms = await store.call("ZSCORE", source.finished, original)
        await store.call("ZADD", partition.finished, end_time_ms, game_id)

    await asyncio.gather(*(copy(finished[n % len(finished)]) for n in range(len(finished), wanted)))
