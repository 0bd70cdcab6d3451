"""Plays games on two replicas of each service, through faults, and audits what was seen."""

import asyncio
import contextlib
import random
import tempfile
from functools import partial
from pathlib import Path

from brewhouse.client import CallError
from brewhouse.record import download_record
from tests.chaos.corrections import Corrections
from tests.chaos.faults import Faults
from tests.chaos.ledger import Ledger
from tests.chaos.machine import Disk, WallClocks
from tests.chaos.players import Players
from tests.chaos.redis_faults import DOWN_AFTER_MS, RedisFaults
from tests.support.mirrors import Mirror
from tests.support.proxy import Proxy
from tests.support.redis_servers import RedisCluster, RedisNode, SentinelGroup
from tests.support.stacks import InspectableStack
from tests.support.waiting import wait_until
from tests.tournament.event import Event

_MOVES_BEFORE_A_FAULT = 20
_SECONDS_WITHOUT_A_MOVE = 60


SHAPES = {
    "single": RedisNode,
    "sentinel": partial(SentinelGroup, replicas=2, down_after_ms=DOWN_AFTER_MS),
    "cluster": partial(RedisCluster, node_timeout_ms=DOWN_AFTER_MS),
}


async def run_chaos(shape, games, faults, *, seed, wait, only, say):
    """Returns the ledger, whose `problems` is empty if all went well."""
    with contextlib.ExitStack() as exits:
        folder = Path(exits.enter_context(tempfile.TemporaryDirectory(prefix="brewhouse-chaos-")))
        redis_disk, log_disk = (exits.enter_context(Disk(folder / n)) for n in ("redis", "stack"))
        servers, clocks = exits.enter_context(SHAPES[shape](redis_disk.path)), WallClocks(folder)
        settings = clocks.variables | ({} if wait else {"BREWHOUSE_REDIS_MIN_REPLICAS": "0"})
        stack = exits.enter_context(
            InspectableStack(log_disk.path / "data", redis=servers, replicas=2, settings=settings)
        )
        doors = [
            [exits.enter_context(Proxy(port)) for port in (gateway.http_port, gateway.grpc_port)]
            for gateway in stack.gateways
        ]
        ledger, chance = Ledger(), random.Random(seed)
        players = Players([[proxy.address for proxy in door] for door in doors], ledger, seed)
        kinds = Faults(stack, doors, log_disk, clocks, ledger, chance).kinds()
        kinds += RedisFaults(servers, redis_disk, ledger, chance).kinds()
        kinds = [kind for kind in kinds if not only or kind.__name__ in only]
        # Every kind comes once before any comes again.
        plan = [kind for _ in range(faults) for kind in chance.sample(kinds, len(kinds))][:faults]
        play = partial(
            play_through, plan, games, players, ledger, say=say, after_each=stack.wait_ready
        )
        if wait:
            mirror = exits.enter_context(Mirror(folder / "mirror.db", stack.http_url))
            async with Event(stack) as event:
                corrections = Corrections(stack, event, mirror, players, ledger)
                await corrections.prepare()
                await play(meanwhile=corrections.make_some)
            say(await asyncio.to_thread(corrections.audit))
        else:
            await play()
        async with stack.client() as client:
            await audit(client, ledger, games)
        for service in stack.services:
            # A full disk may have cut a line short, so they are not parsed.
            for line in service.log().splitlines():
                if '"level": "error"' in line:
                    ledger.problems.append(f"{service.name} logged an error: {line}")
    return ledger


async def play_through(
    plan, games, players, ledger, *, say, after_each=lambda: None, meanwhile=None
):
    for number, fault in enumerate(plan):
        share = games * (number + 1) // len(plan) - games * number // len(plan)
        await _strike(fault, share, players, ledger, meanwhile)
        await asyncio.to_thread(after_each)
        say(f"{number + 1:3}. {fault.__name__.replace('_', ' ')}; {ledger.moves:,} moves so far")
    await players.finish(_SECONDS_WITHOUT_A_MOVE)


async def _strike(fault, games, players, ledger, meanwhile):
    """Some games are under way when the fault comes, and the others are signing in and queueing."""
    early = (games + 1) // 2
    for _ in range(early):
        players.start_game()
    goal = ledger.moves + _MOVES_BEFORE_A_FAULT
    await wait_until(lambda: ledger.moves >= goal, "play to go on")
    for _ in range(games - early):
        players.start_game()
    await asyncio.gather(asyncio.to_thread(fault), *([meanwhile()] if meanwhile else []))


async def audit(client, ledger, games):
    if len(ledger.seen) != games:
        ledger.problems.append(f"The players were given {len(ledger.seen)} games, not {games}.")
    for game_id in ledger.seen:
        try:
            ledger.audit(game_id, await download_record(client, game_id))
        except CallError as error:
            ledger.problems.append(f"Game {game_id} has no record: {error}")
