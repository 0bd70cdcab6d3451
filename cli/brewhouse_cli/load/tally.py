"""What a load has seen, in memory that does not grow with its length."""

import math
import time
from collections import Counter
from dataclasses import dataclass, field

from brewhouse.client import CallError

_STEPS_IN_A_DECADE = 200
_SHORTEST_SECONDS = 1e-6


class Durations:
    """A histogram that is exact to about one part in a hundred."""

    def __init__(self) -> None:
        self._counts: Counter[int] = Counter()

    def __len__(self) -> int:
        return self._counts.total()

    def add(self, seconds: float) -> None:
        self._counts[round(math.log10(max(seconds, _SHORTEST_SECONDS)) * _STEPS_IN_A_DECADE)] += 1

    def percentiles_ms(self) -> dict[str, float]:
        """Empty if nothing was timed."""
        shares = {"p50": 0.5, "p95": 0.95, "p99": 0.99, "max": 1.0} if self._counts else {}
        return {name: round(self._at(share) * 1000, 2) for name, share in shares.items()}

    def _at(self, share: float) -> float:
        left = math.ceil(share * len(self))
        for step in sorted(self._counts):
            left -= self._counts[step]
            if left <= 0:
                break
        return math.pow(10, step / _STEPS_IN_A_DECADE)


@dataclass
class Tally:
    """A move is one accepted action that both players have received."""

    moves: int = 0
    games: int = 0
    """Those that were played to their end."""
    received_bytes: int = 0
    """By both players, without the framing of HTTP."""
    latency: Durations = field(default_factory=Durations)
    failures: Counter[str] = field(default_factory=Counter)
    """By reason."""
    failure_latency: Durations = field(default_factory=Durations)
    start: float = field(default_factory=time.perf_counter)
    start_cpu: float = field(default_factory=time.process_time)

    def fail(self, error: CallError, seconds: float) -> None:
        self.failures[error.reason or error.code.name] += 1
        self.failure_latency.add(seconds)

    def summary(self) -> "Summary":
        seconds = time.perf_counter() - self.start
        return Summary(
            seconds=round(seconds, 3),
            moves=self.moves,
            moves_per_second=round(self.moves / seconds, 1),
            finished_games=self.games,
            latency_ms=self.latency.percentiles_ms(),
            bytes_per_client_move=round(self.received_bytes / (2 * max(self.moves, 1))),
            failures=dict(self.failures.most_common()),
            failure_latency_ms=self.failure_latency.percentiles_ms(),
            client_cpu_seconds=round(time.process_time() - self.start_cpu, 3),
        )


@dataclass(frozen=True)
class Summary:
    """These names are the keys of `brewhouse load --json`."""

    seconds: float
    moves: int
    moves_per_second: float
    finished_games: int
    latency_ms: dict[str, float]
    bytes_per_client_move: int
    failures: dict[str, int]
    failure_latency_ms: dict[str, float]
    client_cpu_seconds: float
