"""Collectors for what is measured at every move. Use them from the event loop alone.

The client library's own take a lock and walk their buckets, which costs a twentieth of a move.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import accumulate

from prometheus_client import REGISTRY
from prometheus_client.core import CounterMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString


class QuickCounter(Collector):
    """It has no label, or one whose values are all known."""

    def __init__(
        self, name: str, meaning: str, label: str = "", values: Sequence[str] = ("",)
    ) -> None:
        self._counts = dict.fromkeys(values, 0)
        self._name, self._meaning, self._labels = name, meaning, [label] if label else []
        REGISTRY.register(self)

    def add(self, count: int, value: str = "") -> None:
        self._counts[value] += count

    def collect(self) -> Iterator[Metric]:
        family = CounterMetricFamily(self._name, self._meaning, labels=self._labels)
        for value, count in self._counts.items():
            family.add_metric([value], count)
        yield family


class QuickHistogram(Collector):
    def __init__(self, name: str, meaning: str, buckets: Sequence[float]) -> None:
        self._name, self._meaning = name, meaning
        self._bounds = [*map(float, buckets), float("inf")]
        self._counts = [0] * len(self._bounds)
        self._sum = 0.0
        REGISTRY.register(self)

    def observe(self, amount: float) -> None:
        self._counts[bisect_left(self._bounds, amount)] += 1
        self._sum += amount

    def collect(self) -> Iterator[Metric]:
        buckets = zip(map(floatToGoString, self._bounds), accumulate(self._counts), strict=True)
        yield HistogramMetricFamily(self._name, self._meaning, list(buckets), self._sum)
