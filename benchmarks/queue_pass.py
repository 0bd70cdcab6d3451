"""Time one matching pass over 10,000 waiting tickets, and over ten times as many.

A pass reads the pool from a real Redis, finds the tables, and claims them there durably. Asking the
engine for the games comes afterwards, and is not timed. Exits 1 if a target is missed.
"""

import argparse
import asyncio
import gc
import random
import statistics
import sys
import time
from typing import NamedTuple

import uvloop

from brewhouse.ids import new_id
from brewhouse.internal.v1.matchmaking_pb2 import StoredTicket
from brewhouse.v1.game_setup_pb2 import GameSettings
from brewhouse.v1.matchmaking_pb2 import TICKET_STATE_WAITING, Ticket
from brewhouse_cli.stack.supervisor import Stack
from brewhouse_matchmaking import keys
from brewhouse_matchmaking.players.blocks import Blocks
from brewhouse_matchmaking.queue.matching_pass import run_pass
from brewhouse_matchmaking.queue.pools import pool_name
from brewhouse_server.process import settle_collector
from brewhouse_server.settings import RedisSettings
from brewhouse_server.store import Store
from brewhouse_server.store.checks import parse_info

TICKETS = 10_000
MOST_SECONDS = 1.0
MOST_GROWTH = 15
NOW_MS = 1_800_000_000_000
WISHES = ([2], [3], [4], [2, 3], [3, 4], [2, 3, 4])


class Timing(NamedTuple):
    elapsed: float
    cpu: float
    tables: float


async def fill(store: Store, settings: GameSettings, count: int) -> None:
    """Tickets of every size that have waited up to a minute. One player in fifty blocks five."""
    chance = random.Random(count)
    players = [new_id() for _ in range(count)]
    for first in range(0, count, 1000):
        entries, deadlines = [], []
        for player_id in players[first : first + 1000]:
            made = NOW_MS - chance.randrange(60_000)
            ticket = Ticket(
                id=new_id(),
                state=TICKET_STATE_WAITING,
                player_counts=chance.choice(WISHES),
                settings=settings,
                create_time_ms=made,
                queue_time_ms=made,
            )
            rating = round(chance.gauss(1500, 250)) if settings.rated else 0
            stored = StoredTicket(ticket=ticket, player_id=player_id, rating=rating)
            entries += [ticket.id, stored.SerializeToString()]
            deadlines += [made + 90_000, ticket.id]
        await store.call("HSET", keys.pool(pool_name(settings)), *entries)
        await store.call("ZADD", keys.TICKET_DEADLINES, *deadlines)
    blockers = players[::50]
    await store.call("SADD", keys.BLOCKERS, *blockers)
    await asyncio.gather(
        *(store.call("SADD", keys.blocks(one), *chance.sample(players, 5)) for one in blockers)
    )


async def time_a_pass(store: Store, settings: GameSettings, count: int) -> Timing:
    await store.on_each_primary("FLUSHALL")
    await fill(store, settings, count)
    gc.collect()
    started, cpu_before = time.perf_counter(), await cpu_seconds(store)
    report = await run_pass(store, Blocks(store), pool_name(settings), NOW_MS)
    elapsed = time.perf_counter() - started
    return Timing(elapsed, await cpu_seconds(store) - cpu_before, len(report.claimed_game_ids))


async def measure(store: Store, settings: GameSettings, repeats: int) -> list[Timing]:
    """The medians for each size. The sizes take turns, since a machine's speed drifts."""
    counts = (TICKETS, 10 * TICKETS)
    rounds = [[await time_a_pass(store, settings, n) for n in counts] for _ in range(repeats)]
    medians = []
    for count, timings in zip(counts, zip(*rounds, strict=True), strict=True):
        median = Timing(*map(statistics.median, zip(*timings, strict=True)))
        medians.append(median)
        print(
            f"{'rated' if settings.rated else 'casual':6} {count:>7,} tickets:"
            f" {median.elapsed:6.3f} s elapsed ({min(timings).elapsed:.3f} to"
            f" {max(timings).elapsed:.3f}), {median.cpu:6.3f} s of CPU, {median.tables:,.0f} tables"
        )
    return medians


async def cpu_seconds(store: Store) -> float:
    """This process's and Redis's together."""
    info = parse_info(await store.call("INFO", "cpu"))
    return time.process_time() + float(info["used_cpu_sys"]) + float(info["used_cpu_user"])


async def run(redis: RedisSettings, repeats: int) -> bool:
    met = True
    settle_collector()
    async with Store(redis) as store:
        for rated in (True, False):
            settings = GameSettings(ruleset="standard", rated=rated)
            small, large = await measure(store, settings, repeats)
            growth, cpu_growth = large.elapsed / small.elapsed, large.cpu / small.cpu
            print(f"  ten times the tickets: {growth:.1f} times as long, {cpu_growth:.1f} in CPU")
            met = met and small.elapsed < MOST_SECONDS and growth <= MOST_GROWTH
    return met


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=5, help="the median is reported")
    repeats = parser.parse_args().repeats
    with Stack() as stack:
        # Only its Redis is wanted: a running service would match the tickets first.
        for service in stack.services:
            service.kill()
        redis = RedisSettings(
            redis_addresses=stack.settings["BREWHOUSE_REDIS_ADDRESSES"],
            redis_password=stack.settings["BREWHOUSE_REDIS_PASSWORD"],
        )
        if not uvloop.run(run(redis, max(repeats, 1))):
            sys.exit(f"Missed: under {MOST_SECONDS:g} s, and at most {MOST_GROWTH} times as long.")


if __name__ == "__main__":
    main()
