"""Past one Redis: how moves spread over a Cluster, and at how many games each shared part fills."""

import asyncio
import random
import tempfile
import time
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from pathlib import Path

from benchmarks.bench.ours import new_guests, new_stack, ours
from benchmarks.bench.processes import cpu_seconds, gained
from benchmarks.bench.runs import Contender, Figures
from benchmarks.bench.short_games import ShortGames
from benchmarks.queue_pass import TICKETS, time_a_pass
from brewhouse.ids import new_id
from brewhouse.v1.game_setup_pb2 import GameSettings
from brewhouse_cli.doctor.cluster_checks import evening_out, partitions_by_primary
from brewhouse_engine.storage.keys import PARTITIONS
from brewhouse_gateway.limits.stream_limit import RENEW_SECONDS, StreamLimit
from brewhouse_matchmaking.ratings.ratings import Ratings
from brewhouse_matchmaking.results.recording import record_news
from brewhouse_matchmaking.results.topics import TopicIndex
from brewhouse_server.clock import system_clock
from brewhouse_server.store import Store
from brewhouse_server.store.topology import TopologyFinder
from tests.matchmaking.harness import ended
from tests.support.redis_servers import RedisCluster, RedisNode

# What docs/performance.md assumes of a live game.
_STREAMS_A_GAME = 2
_SECONDS_A_MOVE = 10
_SECONDS_A_GAME = 2_000

_MOVES_A_SECOND = 500
_LEAD_IN_SECONDS = 1.0
_MATCHMAKING_ALONE = (0, 126, 8192)
"""Each primary's first slot. The first has matchmaking's slot, and hardly any other."""


async def cluster(size: int = 200, seconds: float = 4) -> Figures:
    """Each `live_games` is the number at which that part would fill one core."""
    with tempfile.TemporaryDirectory(prefix="brewhouse-") as name:
        folder = Path(name)
        figures = {
            "moves": await _moves(folder, size, seconds),
            "matchmaking_slot": await _matchmaking_slot(folder, size // 4, seconds),
        }
        with RedisNode(folder) as node:
            async with Store(node.settings) as store:
                figures["serial_steps"] = await _serial_steps(store, 5 * size)
                figures["stream_places"] = await _stream_places(store, node, 25 * size)
    return {"cluster": figures}


async def _moves(folder: Path, games: int, seconds: float) -> Figures:
    """On three equal ranges of slots, and then after the moves that `brewhouse doctor` advises."""
    with RedisCluster(folder, replicas=0) as redis:
        async with (
            new_stack(**redis.variables) as stack,
            ours(stack, games, most_head_start=0) as load,
        ):
            at_first = await _spread(redis, load, seconds)
            nodes = {node.port: node for node in redis.nodes}
            for key, target in evening_out(await TopologyFinder(redis.settings).find()):
                with redis.moving_slot_of(key, nodes[target.port]):
                    pass
            evened = await _spread(redis, load, seconds)
    moves_a_second = len(PARTITIONS) * 1e6 / evened["redis_us_per_move"]
    live_games = round(moves_a_second * _SECONDS_A_MOVE, -3)
    return {"equal_ranges": at_first, "evened_out": evened, "live_games": live_games}


async def _spread(redis: RedisCluster, load: Contender, seconds: float) -> Figures:
    held = partitions_by_primary(await TopologyFinder(redis.settings).find())
    counts = {primary.port: len(partitions) for primary, partitions in held.items()}
    await load.play(_MOVES_A_SECOND, _LEAD_IN_SECONDS)
    before = [_redis_seconds(node) for node in redis.nodes]
    moves = (await load.play(_MOVES_A_SECOND, seconds)).moves
    used = [_redis_seconds(node) - was for node, was in zip(redis.nodes, before, strict=True)]
    return {
        "moves": moves,
        "partitions": [counts[node.port] for node in redis.nodes],
        "shares_of_redis_cpu": [round(each / sum(used), 2) for each in used],
        "redis_us_per_move": round(sum(used) * 1e6 / moves),
    }


async def _matchmaking_slot(folder: Path, pairs: int, seconds: float) -> Figures:
    """With two replicas of matchmaking, so that the work that they race for is counted twice."""
    figures = {}
    async with AsyncExitStack() as exits:
        redis = RedisCluster(folder, replicas=0, first_slots=_MATCHMAKING_ALONE)
        node = exits.enter_context(redis).nodes[0]
        stack = new_stack({"matchmaking": 2}, **redis.variables)
        await exits.enter_async_context(stack)
        games = ShortGames(await new_guests(stack, exits, 2 * pairs))

        def counters() -> dict[str, float]:
            services = sum(cpu_seconds(stack.matchmakers).values())
            return {"games": games.finished, "redis": _redis_seconds(node), "services": services}

        for way in ("tables", "queue"):
            async with games.playing(by_queue=way == "queue"):
                await asyncio.sleep(_LEAD_IN_SECONDS)
                before = counters()
                await asyncio.sleep(seconds)
                used = gained(before, counters())
            figures[way] = {
                "games": used["games"],
                "matchmaking_us_per_game": round(used["services"] * 1e6 / used["games"]),
                **_limit(used["redis"] / used["games"]),
            }
    return figures


async def _serial_steps(store: Store, games: int) -> Figures:
    """What more replicas make no faster, since only one's work counts. It is time, not CPU."""
    matched = await time_a_pass(store, GameSettings(ruleset="standard", rated=True), TICKETS)
    players = [new_id() for _ in range(games)]
    endings = (ended(*random.sample(players, 2)) for _ in range(games))
    await asyncio.gather(*(record_news(store, news) for news in endings))
    ratings = Ratings(store, system_clock)
    return {
        "matching_one_pool": _limit(matched.elapsed / matched.tables),
        "rating": _limit(await _time(ratings.catch_up) / games),
        "filing_in_the_feed": _limit(
            await _time(TopicIndex(store, ratings, system_clock).catch_up) / games
        ),
    }


async def _stream_places(store: Store, node: RedisNode, streams: int) -> Figures:
    """Their keys are spread over every slot, so `live_games` is for each primary."""
    limit = StreamLimit(store, system_clock)
    async with AsyncExitStack() as places:
        for _ in range(0, streams, 100):
            holds = (limit.hold(new_id(), most=1) for _ in range(100))
            await asyncio.gather(*map(places.enter_async_context, holds))
        redis_before, own_before = _redis_seconds(node), time.process_time()
        await limit.renew()
        own, redis = time.process_time() - own_before, _redis_seconds(node) - redis_before
        # One at a time, each place's release would wait for the disk.
        node.client.flushall()
    return {
        "redis_us_per_renewal": round(redis * 1e6 / streams, 1),
        "gateway_us_per_renewal": round(own * 1e6 / streams, 1),
        "live_games": round(streams / redis * RENEW_SECONDS / _STREAMS_A_GAME, -3),
    }


def _limit(seconds_a_game: float) -> Figures:
    return {
        "us_per_game": round(seconds_a_game * 1e6),
        "games_per_second": round(1 / seconds_a_game),
        "live_games": round(_SECONDS_A_GAME / seconds_a_game, -3),
    }


async def _time(work: Callable[[], Awaitable[object]]) -> float:
    started = time.perf_counter()
    await work()
    return time.perf_counter() - started


def _redis_seconds(node: RedisNode) -> float:
    """Its own count, which is finer than the kernel's ticks."""
    info = node.client.info("cpu")
    return float(info["used_cpu_sys"] + info["used_cpu_user"])
