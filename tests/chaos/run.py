"""Plays games on two replicas of each service, through faults, and audits what was seen."""

import asyncio
import contextlib
import random
import tempfile
from pathlib import Path

from brewhouse.client import CallError
from brewhouse.record import download_record
from tests.chaos.faults import DOWN_AFTER_MS, Faults
from tests.chaos.ledger import Ledger
from tests.chaos.players import Players
from tests.support.proxy import Proxy
from tests.support.redis_servers import RedisCluster, SentinelGroup
from tests.support.stacks import InspectableStack, log_events
from tests.support.waiting import wait_until

_MOVES_BEFORE_A_FAULT = 20
_SECONDS_WITHOUT_A_MOVE = 60


async def run_chaos(games, faults, *, seed=1, cluster=False, wait=True, only=None, say=print):
    """Returns the ledger, whose `problems` is empty if all went well."""
    with contextlib.ExitStack() as exits:
        folder = Path(exits.enter_context(tempfile.TemporaryDirectory(prefix="brewhouse-chaos-")))
        servers = exits.enter_context(
            RedisCluster(folder, node_timeout_ms=DOWN_AFTER_MS)
            if cluster
            else SentinelGroup(folder, replicas=2, down_after_ms=DOWN_AFTER_MS)
        )
        settings = {} if wait else {"BREWHOUSE_REDIS_MIN_REPLICAS": "0"}
        stack = exits.enter_context(InspectableStack(redis=servers, replicas=2, settings=settings))
        doors = [
            [exits.enter_context(Proxy(port)) for port in (gateway.http_port, gateway.grpc_port)]
            for gateway in stack.gateways
        ]
        ledger = Ledger()
        players = Players([[proxy.address for proxy in door] for door in doors], ledger, seed)
        harm = Faults(stack, servers, doors, random.Random(seed))
        plan = [getattr(harm, only)] * faults if only else harm.plan(faults)
        await play_through(plan, games, players, ledger, say=say, after_each=stack.wait_ready)
        async with stack.client() as client:
            await audit(client, ledger, games)
        for service in stack.services:
            for event in log_events(service):
                if event["level"] == "error":
                    ledger.problems.append(f"{service.name} logged an error: {event}")
    return ledger


async def play_through(plan, games, players, ledger, *, say, after_each=lambda: None):
    for number, fault in enumerate(plan):
        share = games * (number + 1) // len(plan) - games * number // len(plan)
        await _strike(fault, share, players, ledger)
        await asyncio.to_thread(after_each)
        say(f"{number + 1:3}. {fault.__name__.replace('_', ' ')}; {ledger.moves:,} moves so far")
    await players.finish(_SECONDS_WITHOUT_A_MOVE)


async def _strike(fault, games, players, ledger):
    """Some games are under way when the fault comes, and the others are signing in and queueing."""
    early = (games + 1) // 2
    for _ in range(early):
        players.start_game()
    goal = ledger.moves + _MOVES_BEFORE_A_FAULT
    await wait_until(lambda: ledger.moves >= goal, "play to go on")
    for _ in range(games - early):
        players.start_game()
    await asyncio.to_thread(fault)


async def audit(client, ledger, games):
    if len(ledger.seen) != games:
        ledger.problems.append(f"The players were given {len(ledger.seen)} games, not {games}.")
    for game_id in ledger.seen:
        try:
            ledger.audit(game_id, await download_record(client, game_id))
        except CallError as error:
            ledger.problems.append(f"Game {game_id} has no record: {error}")
