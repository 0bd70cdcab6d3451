"""Keeps the benchmark runnable. Its figures are not judged here."""

import sys

import pytest

from benchmarks import rulings
from benchmarks.bench.batches import batches
from benchmarks.bench.cluster import cluster
from benchmarks.bench.comparison import take_turns
from benchmarks.bench.feed import filtered_pages
from benchmarks.bench.finished_games import finished_games
from benchmarks.bench.isolation import isolation
from benchmarks.bench.ours import ours
from benchmarks.bench.processes import cpu_seconds, resident_bytes
from benchmarks.bench.runs import sum_up
from benchmarks.bench.spectators import spectators
from brewhouse_cli.load.pace import UNPACED
from brewhouse_cli.stack.child import Child
from tests.support.waiting import block_until

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

BURN = "import time\nwhile time.process_time() < 0.2: pass"


def test_cpu_time_includes_descendants_living_and_dead(tmp_path):
    script = '"$0" -c "$1"; "$0" -c "$1\nprint(\'burnt\', flush=True); time.sleep(5)" & wait'
    parent = Child("parent", ["/bin/sh", "-c", script, sys.executable, BURN], tmp_path / "log")
    parent.start()
    try:
        block_until(lambda: "burnt" in parent.log(), "both children to have worked")
        assert 0.35 < cpu_seconds([parent])["parent"] < 1
        assert resident_bytes([parent])["parent"] > 10_000
    finally:
        parent.kill()


async def test_our_half_of_the_comparison_gives_every_figure(stack):
    async with ours(stack, 2, most_head_start=3) as contender:
        turns = await take_turns({"play": contender}, UNPACED, runs=1, seconds=1.5)

    figures = sum_up(turns["play"])
    assert set(figures["cpu_us_per_move_by_process"]) == {"engine", "matchmaking", "gateway"}
    for name in ("cpu_us_per_move", "moves_per_second", "bytes_per_client_move"):
        assert figures[name]["median"] > 0


@pytest.mark.slow
async def test_the_parts_on_scale_that_need_no_timing_run_at_a_small_size():
    finished = await finished_games(count=2)
    assert 10 < finished["redis_kb_per_game"] < 200
    assert finished["finished_game"]["rebuild_ms"]["min"] > 0
    assert (await spectators(count=5, moves=3))["spectators"]["encodings_per_update"] == 1
    # With so many games, none has time to end and close its streams.


@pytest.mark.slow
async def test_a_strangers_moves_are_measured_beside_a_nuisance():
    figures = (await isolation(["costly_reads"], seconds=3))["isolation"]["costly_reads"]

    assert (figures["refused"], figures["moves"] > 0) == (0, True)
    assert figures["nuisance"].keys() & {"OK", "RATE_LIMITED"}


async def test_each_ruling_is_timed_with_its_revert(stack):
    seconds = await rulings.measure(stack, players=8, rounds=2)
    assert {"set_result", "revert of drop", "revert of unpair"} <= seconds.keys()


@pytest.mark.slow
async def test_a_filtered_page_of_the_feed_is_timed():
    assert (await filtered_pages([500], reads=2))["500"]["median_ms"] > 0


@pytest.mark.slow
async def test_a_game_is_played_to_its_end_in_batches():
    assert (await batches(count=1))["batches"]["actions_per_batch"] > 1


@pytest.mark.slow
async def test_each_limit_past_one_redis_is_measured():
    figures = (await cluster(size=8, seconds=1.5))["cluster"]

    assert figures["moves"]["equal_ranges"]["partitions"] == [4, 5, 7]
    assert figures["moves"]["evened_out"]["partitions"] == [5, 5, 6]
    limits = [*figures["matchmaking_slot"].values(), *figures["serial_steps"].values()]
    assert all(limit["live_games"] > 0 for limit in (*limits, figures["stream_places"]))
