"""Thousands of open streams on one gateway, and then more work than it can do."""

import asyncio
import time
from contextlib import AsyncExitStack
from dataclasses import asdict

from benchmarks.bench.comparison import LIGHT_RATE
from benchmarks.bench.ours import Ours, deal, metric, new_guests, new_stack, ours
from benchmarks.bench.processes import gained, resident_bytes
from benchmarks.bench.runs import GAMES_AT_ONCE, Figures
from brewhouse.client import CallError
from brewhouse.client.over_grpc import GrpcTransport
from brewhouse.v1.game_pb2 import GetGameRequest
from brewhouse_cli.load.pace import UNPACED
from brewhouse_cli.load.seat import GAME_SERVICE
from brewhouse_cli.load.tally import Tally
from brewhouse_cli.stack.supervisor import Stack

_FLOOD_RATE = 2_400
"""About as many calls a second as one Python process can make and still time."""
_FLOOD_TIMEOUT_SECONDS = 30
_PAUSE_SECONDS = 3
"""Longer than a refused player waits."""


async def crowd(games: int = 2_500, seconds: float = 10) -> Figures:
    """Each game has two Play streams, and each stream a player and a connection of its own."""
    async with new_stack() as stack:
        async with ours(stack, min(games, GAMES_AT_ONCE)) as warm_up:
            await warm_up.run(UNPACED, seconds / 2)
        before = resident_bytes(stack.services)
        async with ours(stack, games, most_head_start=0) as load:
            calm = (await load.run(LIGHT_RATE, 2 * seconds)).load
            streams = metric(stack.gateways[0], "brewhouse_open_streams")
            grown = gained(before, resident_bytes(stack.services))
            surge = await load.play(UNPACED, seconds)
            after_surge = await _recovery(load, seconds)
    return {
        "streams": {
            "open": int(streams),
            "kb_each": {name: round(size / streams / 1000, 1) for name, size in grown.items()},
            "meanwhile": asdict(calm),
        },
        "surge": asdict(surge),
        "after_surge": after_surge,
    }


async def flood(games: int = GAMES_AT_ONCE, seconds: float = 10) -> Figures:
    """More unary calls than the gateway can answer, and then play at a light rate."""
    async with new_stack() as stack, ours(stack, games, most_head_start=0) as load:
        return {
            "flood": await _flood(stack, seconds),
            "after_flood": await _recovery(load, seconds),
        }


async def _recovery(load: Ours, seconds: float) -> Figures:
    await load.play(LIGHT_RATE, _PAUSE_SECONDS)
    return asdict(await load.play(LIGHT_RATE, seconds / 2))


async def _flood(stack: Stack, seconds: float) -> Figures:
    """Signed-in GetGame calls at a fixed rate, which does not slow down when the answers do."""
    async with AsyncExitStack() as exits:
        game_id, (player, _) = await deal(await new_guests(stack, exits, 2))
        assert player.credential
        token = player.credential.access_token
        request = GetGameRequest(game_id=game_id).SerializeToString()
        transport = GrpcTransport(stack.grpc_address, _FLOOD_TIMEOUT_SECONDS, False, None)
        exits.push_async_callback(transport.close)
        tally, sent = Tally(), 0

        async def call() -> None:
            started = time.perf_counter()
            try:
                await transport.unary(GAME_SERVICE + "GetGame", request, token)
            except CallError as error:
                tally.fail(error, time.perf_counter() - started)
            else:
                tally.latency.add(time.perf_counter() - started)

        async with asyncio.TaskGroup() as calls:
            while (elapsed := time.perf_counter() - tally.start) < seconds:
                for _ in range(min(int(elapsed * _FLOOD_RATE) - sent, _FLOOD_RATE // 20)):
                    calls.create_task(call())
                    sent += 1
                await asyncio.sleep(0.002)
    return {
        "client_cpu_share": round(tally.summary().client_cpu_seconds / tally.summary().seconds, 2),
        "offered_per_second": round(sent / seconds),
        "answered_per_second": round(len(tally.latency) / (time.perf_counter() - tally.start)),
        "latency_ms": tally.latency.percentiles_ms(),
        "failures": dict(tally.failures),
        "failure_latency_ms": tally.failure_latency.percentiles_ms(),
    }
