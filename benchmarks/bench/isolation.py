"""A stranger's moves on a quiet server, and then beside each nuisance."""

import asyncio
import multiprocessing
import os
import random
import statistics
import time
from collections import Counter
from collections.abc import Iterable
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass, field
from multiprocessing.connection import Connection

import uvloop

from benchmarks.bench.nuisances import NUISANCES, Scene
from benchmarks.bench.ours import deal
from benchmarks.bench.runs import Figures
from brewhouse.client import CallError, Client
from brewhouse_cli.load.games import allow_open_files
from brewhouse_cli.stack.supervisor import Stack
from brewhouse_cli.tournament.demo import make_admin

_THINK_SECONDS = 0.1
_LOOPBACK_WEBHOOKS = {
    "BREWHOUSE_WEBHOOK_ALLOW_HTTP": "on",
    "BREWHOUSE_WEBHOOK_NETWORKS": "127.0.0.1",
}


@dataclass
class _Moves:
    latencies_ms: list[float] = field(default_factory=list)
    overcharges_ms: list[float] = field(default_factory=list)
    """What each cost the player's clock, beyond the time from seeing the turn to sending it."""
    refused: Counter[str] = field(default_factory=Counter)


async def isolation(names: Iterable[str] = NUISANCES, seconds: float = 6) -> Figures:
    allow_open_files(4_000)
    figures = {}
    for name in names:
        one = figures[name] = await _beside(name, seconds)
        print(f"  {name:20} {one}", flush=True)
    return {"isolation": figures}


async def _beside(name: str, seconds: float) -> Figures:
    """Each has a server of its own, with the default limits."""
    shipped = {"BREWHOUSE_RATE_LIMITS": "on", "BREWHOUSE_LOG_LEVEL": "info"}
    async with Stack(settings=shipped | _LOOPBACK_WEBHOOKS) as stack, AsyncExitStack() as exits:
        admin, *players = [
            await exits.enter_async_context(
                Client(stack.http_url, grpc_address=stack.grpc_address, retry_seconds=0)
            )
            for _ in range(4)
        ]
        await make_admin(stack, admin)
        for player in players:
            await player.sign_in_as_guest("Stranger")
        (quiet_game, _), (game_id, _) = await deal(players), await deal(players)
        await _play(players, game_id, seconds / 6, think_seconds=0.02)

        assert admin.credential
        scene = Scene(stack.http_url, stack.grpc_address, admin.credential, game_id)
        ours, theirs = multiprocessing.Pipe()
        context = multiprocessing.get_context("spawn")
        process = context.Process(target=_make_nuisance, args=(name, scene, seconds, theirs))
        process.start()
        exits.callback(process.kill)
        theirs.close()
        await asyncio.to_thread(ours.recv)
        quiet = await _play(players, quiet_game, seconds)
        ours.send("go")
        beside = await _play(players, game_id, seconds)
        outcomes = await asyncio.to_thread(ours.recv)

    quiet_ms, median_ms = (statistics.median(one.latencies_ms) for one in (quiet, beside))
    return {
        "moves": len(beside.latencies_ms),
        "refused": beside.refused.total(),
        "quiet_median_ms": round(quiet_ms, 1),
        "median_ms": round(median_ms, 1),
        "ratio": round(median_ms / quiet_ms, 2),
        "slowest_ms": round(max(beside.latencies_ms)),
        "most_overcharged_ms": round(max(beside.overcharges_ms)),
        "nuisance": dict(outcomes),
    }


async def _play(
    players: list[Client], game_id: str, seconds: float, think_seconds: float = _THINK_SECONDS
) -> _Moves:
    moves = _Moves()

    async def take_turns(player: Client) -> None:
        async with player.play(game_id) as session:
            opened_at = session.game.version
            while game := await session.next_turn():
                seen = time.perf_counter()
                await asyncio.sleep(think_seconds)
                sent = time.perf_counter()
                try:
                    entry = await session.act(game, random.choice(game.legal_actions))
                except CallError as error:
                    moves.refused[error.reason] += 1
                    continue
                # The first turn began before this did.
                if entry and game.version > opened_at:
                    moves.latencies_ms.append(1000 * (time.perf_counter() - sent))
                    moves.overcharges_ms.append(entry.content.charged_ms - 1000 * (sent - seen))

    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await asyncio.gather(*map(take_turns, players))
    return moves


def _make_nuisance(name: str, scene: Scene, seconds: float, parent: Connection) -> None:
    # It stands for other people's machines, so it gets only the CPU that the server leaves.
    os.nice(19)

    async def run() -> None:
        nuisance = NUISANCES[name](scene)
        await anext(nuisance)
        parent.send("ready")
        await asyncio.to_thread(parent.recv)
        running = asyncio.ensure_future(anext(nuisance, None))
        if (await asyncio.wait([running], timeout=seconds))[0]:
            running.result()
        parent.send(scene.outcomes)
        await asyncio.Future()

    uvloop.run(run())
