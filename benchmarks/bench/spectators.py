"""One game with a great many spectators, each on a connection of their own."""

import asyncio
import random
import time
from contextlib import AsyncExitStack

from benchmarks.bench.ours import deal, metric, new_guests, new_stack
from benchmarks.bench.processes import cpu_seconds, gained
from benchmarks.bench.runs import Figures, spread
from brewhouse_cli.load.games import allow_open_files
from brewhouse_cli.load.grpc_seats import UnarySeat
from brewhouse_cli.load.seat import Seat, Target

_OPENED_AT_ONCE = 100


async def spectators(count: int = 1_000, moves: int = 40) -> Figures:
    """The players use unary calls and open no stream, so every encoding is for the spectators."""
    allow_open_files(2 * count + 100)
    async with new_stack() as stack, AsyncExitStack() as exits:
        game_id, players = await deal(await new_guests(stack, exits, 2))
        version = (await players[0].game.get_game(game_id=game_id)).game.version
        watchers = [UnarySeat(Target(stack.http_url, stack.grpc_address)) for _ in range(count)]
        for first in range(0, count, _OPENED_AT_ONCE):
            arriving = watchers[first : first + _OPENED_AT_ONCE]
            for watcher in arriving:
                exits.push_async_callback(watcher.close)
                await watcher.follow(game_id, version)
            await asyncio.gather(*(_reach(watcher, version) for watcher in arriving))

        before, delays_ms = cpu_seconds(stack.children), []
        for _ in range(moves):
            views = [(await player.game.get_game(game_id=game_id)).game for player in players]
            view = next(view for view in views if view.legal_actions)
            started = time.perf_counter()
            await players[view.your_seat].game.submit_action(
                game_id=game_id,
                expected_version=view.version,
                expected_hash=view.hash,
                action=random.choice(view.legal_actions),
            )
            await asyncio.gather(*(_reach(watcher, view.version + 1) for watcher in watchers))
            delays_ms.append((time.perf_counter() - started) * 1000)
        used = gained(before, cpu_seconds(stack.children))
        encodings = metric(stack.engines[0], "brewhouse_update_encodings_total")
    return {
        "spectators": {
            "count": count,
            "encodings_per_update": encodings / moves,
            "until_all_have_it_ms": spread(delays_ms),
            "cpu_ms_per_update": {name: round(1000 * s / moves, 1) for name, s in used.items()},
        }
    }


async def _reach(watcher: Seat, version: int) -> None:
    while watcher.version < version:
        await watcher.read()
