"""What a finished four-player game takes: memory in Redis, and time to rebuild."""

import asyncio
import statistics
from contextlib import AsyncExitStack
from itertools import pairwise

from benchmarks.bench.ours import connect_store, deal, metric, new_guests, new_stack
from benchmarks.bench.runs import Figures, spread
from brewhouse.bots import built_in_bot
from brewhouse.client import Client
from brewhouse.errors import BrewhouseError
from brewhouse.game.game import Game
from brewhouse.rules import builtin_rulesets
from brewhouse.v1.log_pb2 import END_REASON_SCORED
from brewhouse_cli.stack.supervisor import Stack
from brewhouse_engine.storage import keys
from brewhouse_server.store import Store

_SEATS = 4
_OUTBOX_SECONDS = 7


async def finished_games(count: int = 50) -> Figures:
    async with new_stack() as stack, connect_store(stack) as store, AsyncExitStack() as exits:
        clients = await new_guests(stack, exits, _SEATS)
        before = await _all_keys_bytes(store)
        dealt = [await deal(clients) for _ in range(count)]
        games = await asyncio.gather(*(_play(*table, seed) for seed, table in enumerate(dealt)))
        await asyncio.sleep(_OUTBOX_SECONDS)
        logs = [await _key_bytes(store, keys.partition_of(one.id).log(one.id)) for one in games]
        rest = (await _all_keys_bytes(store) - before - sum(logs)) / count
        await _restart_with_no_cache(stack)
        first, again = [await _rebuild_ms(stack, clients[0], games) for _ in range(2)]
    return {
        "redis_kb_per_game": round((statistics.median(logs) + rest) / 1000, 1),
        "finished_game": {
            "games": count,
            "entries": spread([game.version for game in games]),
            "log_kb": spread([size / 1000 for size in logs]),
            "other_keys_kb": round(rest / 1000, 1),
            "rebuild_ms_on_a_new_engine": spread(first),
            "rebuild_ms": spread(again),
        },
    }


async def _play(game_id: str, seats: list[Client], seed: int) -> Game:
    """Heuristic bots play as four signed-in players, whose entries are larger than a bot seat's."""
    first, *rest = (await seats[0].game.list_entries(game_id=game_id, include_payload=True)).entries
    game = Game(first.payload, builtin_rulesets()["standard"])
    for entry in rest:
        game.apply(entry.payload)
    bot = built_in_bot("heuristic", seed, 0)
    while (seat := game.seat_to_act) is not None:
        actions = game.legal_actions()
        reply = await seats[seat].game.submit_action(
            game_id=game_id,
            expected_version=game.version,
            action_index=actions.index(bot.choose(game.state.seen_by(seat), actions)),
            include_payload=True,
        )
        game.apply(reply.entry.payload)
    if not game.result or game.result.reason != END_REASON_SCORED:
        raise BrewhouseError(f"Game {game_id} was not played to scoring.")
    return game


async def _restart_with_no_cache(stack: Stack) -> None:
    (engine,) = stack.engines
    engine.kill()
    engine.environment["BREWHOUSE_CACHED_GAMES"] = "1"
    engine.start()
    await asyncio.to_thread(stack.wait_ready)


async def _rebuild_ms(stack: Stack, client: Client, games: list[Game]) -> list[float]:
    """As the engine times it, with the read from Redis."""
    (engine,) = stack.engines
    totals = [metric(engine, "brewhouse_replay_duration_seconds_sum")]
    for game in games:
        await client.game.get_game(game_id=game.id)
        totals.append(metric(engine, "brewhouse_replay_duration_seconds_sum"))
    return [(after - before) * 1000 for before, after in pairwise(totals)]


async def _all_keys_bytes(store: Store) -> int:
    return sum([await _key_bytes(store, key) for key in {key async for key in store.scan("*")}])


async def _key_bytes(store: Store, key: str | bytes) -> int:
    return await store.call("MEMORY", "USAGE", key, "SAMPLES", 0) or 0
