"""Brewhouse and boardgame.io, taking turns."""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import AsyncExitStack
from operator import itemgetter

from benchmarks.bench.boardgame_io import boardgame_io
from benchmarks.bench.ours import new_stack, ours
from benchmarks.bench.runs import Contender, Figures, Run, ratio, sum_up
from brewhouse_cli.load.games import Via
from brewhouse_cli.load.pace import UNPACED

LIGHT_RATE = 180
STEADY_RATE = 600

_PACES = {
    "flat_out": (UNPACED, ("socket", "peer_memory", "play", "peer_postgres", "unary", "json")),
    "light": (LIGHT_RATE, ("play", "peer_memory", "socket", "peer_postgres")),
    "steady": (STEADY_RATE, ("play", "peer_memory", "socket")),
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
            await contender.run(UNPACED, 2 * seconds)

        turns = {}
        for pace, (rate, names) in _PACES.items():
            chosen = {name: contenders[name] for name in names}
            turns[pace] = await take_turns(chosen, rate, runs, seconds)

    flat_out, light = turns["flat_out"], turns["light"]
    ratios = {
        "cpu_ratio_vs_memory": _cpu_ratio(flat_out, "play"),
        "socket_cpu_ratio_vs_memory": _cpu_ratio(flat_out, "socket"),
        "json_cpu_ratio_vs_memory": _cpu_ratio(flat_out, "json"),
        "light_cpu_ratio_vs_memory": min(
            (_cpu_ratio(light, stream) for stream in ("play", "socket")), key=itemgetter("median")
        ),
        "throughput_ratio_vs_postgres": ratio(
            flat_out["play"], flat_out["peer_postgres"], "load.moves_per_second"
        ),
    }
    figures = {
        pace: {name: sum_up(its_runs) for name, its_runs in by_name.items()}
        for pace, by_name in turns.items()
    }
    return {
        **{key: found["median"] for key, found in ratios.items()},
        "bytes_per_client_move": figures["flat_out"]["play"]["bytes_per_client_move"]["median"],
        "ratios": ratios,
        **figures,
    }


def _cpu_ratio(turns: Mapping[str, list[Run]], name: str) -> dict[str, float]:
    return ratio(turns[name], turns["peer_memory"], "cpu_us_per_move")


async def take_turns(
    contenders: Mapping[str, Contender], rate: float, runs: int, seconds: float
) -> dict[str, list[Run]]:
    made: dict[str, list[Run]] = defaultdict(list)
    for _ in range(runs):
        for name, contender in contenders.items():
            run = await contender.run(rate, seconds)
            made[name].append(run)
            speed, cpu_us = run.load.moves_per_second, run.cpu_us_per_move
            print(f"  {name:14} {speed:6,.0f} moves/s {cpu_us:7,.0f} µs a move", flush=True)
    return made
