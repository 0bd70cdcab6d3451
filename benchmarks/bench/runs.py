"""One timed run of a system, and the figures of several."""

import statistics
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, TypeAlias

from benchmarks.bench.processes import cpu_seconds, gained
from brewhouse.errors import BrewhouseError
from brewhouse_cli.load.tally import Summary
from brewhouse_cli.stack.child import Child

Figures: TypeAlias = dict[str, Any]

GAMES_AT_ONCE = 50
MOVES_IN_A_GAME = 105
"""About what two random players of Brew make. The peer's games are given the same length."""

_LEAD_IN_SECONDS = 1.0


@dataclass(frozen=True)
class Run:
    load: Summary
    server_cpu_seconds: dict[str, float]

    @property
    def cpu_us_per_move(self) -> float:
        return self.per_move_us(sum(self.server_cpu_seconds.values()))

    def per_move_us(self, seconds: float) -> float:
        return seconds * 1e6 / self.load.moves


class Contender(ABC):
    """Servers with a load that stays connected, and is paused between runs."""

    def __init__(self, servers: Sequence[Child]) -> None:
        self.servers = servers

    @abstractmethod
    async def play(self, rate: float, seconds: float) -> Summary: ...

    async def run(self, rate: float, seconds: float) -> Run:
        # Counting starts once moves are flowing, and the work that follows them is too.
        await self.play(rate, _LEAD_IN_SECONDS)
        before = cpu_seconds(self.servers)
        load = await self.play(rate, seconds)
        if load.failures or not load.moves:
            raise BrewhouseError(f"A run made {load.moves} moves, with failures: {load.failures}")
        return Run(load, gained(before, cpu_seconds(self.servers)))


def spread(values: Sequence[float]) -> dict[str, float]:
    figures = {"median": statistics.median(values), "min": min(values), "max": max(values)}
    return {name: round(value, 2) for name, value in figures.items()}


def ratio(runs: Sequence[Run], others: Sequence[Run], figure: str) -> dict[str, float]:
    """Taken turn by turn, since a shared machine's speed drifts."""
    read = attrgetter(figure)
    return spread([read(run) / read(other) for run, other in zip(runs, others, strict=True)])


def sum_up(runs: Sequence[Run]) -> Figures:
    first = runs[0]
    return {
        "runs": len(runs),
        "moves_per_second": spread([run.load.moves_per_second for run in runs]),
        "cpu_us_per_move": spread([run.cpu_us_per_move for run in runs]),
        "cpu_us_per_move_by_process": {
            name: spread([run.per_move_us(run.server_cpu_seconds[name]) for run in runs])
            for name in first.server_cpu_seconds
        },
        "client_cpu_us_per_move": spread(
            [run.per_move_us(run.load.client_cpu_seconds) for run in runs]
        ),
        "latency_ms": {
            name: spread([run.load.latency_ms[name] for run in runs])
            for name in first.load.latency_ms
        },
        "bytes_per_client_move": spread([run.load.bytes_per_client_move for run in runs]),
        "moves_per_game": round(
            sum(run.load.moves for run in runs)
            / max(1, sum(run.load.finished_games for run in runs))
        ),
    }
