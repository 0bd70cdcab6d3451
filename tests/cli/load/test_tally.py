import asyncio
import time

import pytest

from brewhouse_cli.load.pace import UNPACED, Pace
from brewhouse_cli.load.tally import Durations


def test_percentiles_are_within_a_hundredth():
    durations = Durations()
    assert durations.percentiles_ms() == {}
    for milliseconds in range(1000, 0, -1):
        durations.add(milliseconds / 1000)
    exact = {"p50": 500, "p95": 950, "p99": 990, "max": 1000}
    assert durations.percentiles_ms() == pytest.approx(exact, rel=0.01)


async def test_a_move_that_no_game_was_free_for_counts_from_when_it_was_due(monkeypatch):
    now = 100.0
    monkeypatch.setattr(time, "perf_counter", lambda: now)
    pace = Pace()
    pace.set(10)
    now = 105.0
    assert [await pace.wait() for _ in range(3)] == pytest.approx([100.0, 100.1, 100.2])
    pace.set(UNPACED)
    assert await pace.wait() == 105.0


async def test_nothing_moves_while_the_pace_is_paused():
    pace = Pace()
    waiting = asyncio.create_task(pace.wait())
    await asyncio.sleep(0)
    assert not waiting.done()
    resumed = time.perf_counter()
    pace.set(1000)
    assert await waiting >= resumed
