"""Brewhouse and boardgame.io, taking turns."""

import asyncio
from collections import defaultdict
from collections.abc import Mapping
from contextlib import AsyncExitStack

from benchmarks.bench.boardgame_io import boardgame_io
from benchmarks.bench.ours import new_stack, ours
from benchmarks.bench.runs import Contender, Figures, Run, sum_up
from brewhouse_cli.load.games import Via
from brewhouse_cli.load.pace import UNPACED

LIGHT_RATE = 180
STEADY_RATE = 600

_SETTLE_SECONDS = 0.5
_PACES = {
    "flat_out": (UNPACED, ("play", "peer_memory", "peer_postgres", "unary", "json")),
    "light": (LIGHT_RATE, ("play", "peer_memory", "peer_postgres")),
    "steady": (STEADY_RATE, ("play", "peer_memory")),
}


async def compare(runs: int, seconds: float) -> Figures:
    async with AsyncExitStack() as exits:
        stack = await exits.enter_async_context(new_stack())
        contenders: dict[str, Contender] = {
            via.value: await exits.enter_async_context(ours(stack, via=via)) for via in Via
        }
        for name, on_postgres in (("peer_memory", False), ("peer_postgres", True)):
            contenders[name] = await exits.enter_async_context(
                boardgame_io(on_postgres=on_postgres)
            )
        for contender in contenders.values():
            await contender.run(UNPACED, seconds)

        figures = {}
        for pace, (rate, names) in _PACES.items():
            chosen = {name: contenders[name] for name in names}
            figures[pace] = await take_turns(chosen, rate, runs, seconds)

    def median(name: str, figure: str) -> float:
        return float(figures["flat_out"][name][figure]["median"])

    cpu, speed = "cpu_us_per_move", "moves_per_second"
    return {
        "cpu_ratio_vs_memory": round(median("play", cpu) / median("peer_memory", cpu), 2),
        "throughput_ratio_vs_postgres": round(
            median("play", speed) / median("peer_postgres", speed), 2
        ),
        "bytes_per_client_move": median("play", "bytes_per_client_move"),
        **figures,
    }


async def take_turns(
    contenders: Mapping[str, Contender], rate: float, runs: int, seconds: float
) -> Figures:
    made: dict[str, list[Run]] = defaultdict(list)
    for _ in range(runs):
        for name, contender in contenders.items():
            # The last run's moves in flight must not be charged to this one.
            await asyncio.sleep(_SETTLE_SECONDS)
            run = await contender.run(rate, seconds)
            made[name].append(run)
            cpu_us = run.per_move_us(sum(run.server_cpu_seconds.values()))
            print(f"  {name:14} {run.load.moves_per_second:6,.0f} moves/s {cpu_us:7,.0f} µs a move")
    return {name: sum_up(its_runs) for name, its_runs in made.items()}
