"""Which calls an engine is sent, and in what order, seen from engines that a test scripts."""

import asyncio
from contextlib import AsyncExitStack

import pytest

from brewhouse.internal.v1.caller_pb2 import Caller
from brewhouse.methods import public_methods
from brewhouse.v1.game_pb2 import (
    GetGameRequest,
    GetGameResponse,
    ListScoresRequest,
    SubmitActionRequest,
    WatchGameRequest,
)
from brewhouse_cli.stack.ports import LOOPBACK, free_port
from brewhouse_engine.reasons import GameReason
from brewhouse_gateway.backends import engines
from brewhouse_server.link import GATEWAY_LINK, backlog
from brewhouse_server.link.server import Links
from brewhouse_server.reasons import CommonReason
from brewhouse_server.rpc import dispatch
from brewhouse_server.rpc.calls import Route
from brewhouse_server.rpc.grpc_server import GrpcServer
from brewhouse_server.settings import Address
from tests.server.rpc.test_service_client import SETTINGS
from tests.support.engines import Stream, refused
from tests.support.waiting import wait_until


class ScriptedEngine:
    """It notes each call's game. It never answers for "slow", and refuses those in `errors`."""

    def __init__(self):
        self.address = Address(LOOPBACK, free_port())
        self.seen, self.errors = [], {}

    async def answer(self, call):
        game_id = GetGameRequest.FromString(await call.receive()).game_id
        self.seen.append(game_id)
        if game_id == "slow":
            await asyncio.Event().wait()
        if game_id in self.errors:
            raise self.errors[game_id].error("No.")
        await call.send(b"")


@pytest.fixture
async def router_to():
    async with AsyncExitStack() as exits:

        async def start(*scripted):
            for engine in scripted:
                routes = [Route(method, engine.answer) for method in public_methods()]
                dispatcher = dispatch.Dispatcher([Links().route(GATEWAY_LINK, routes)])
                server = GrpcServer(dispatcher, public=False, max_request_bytes=1 << 20)
                await server.start(engine.address, None)
                exits.push_async_callback(server.stop, 0)
            addresses = [str(engine.address) for engine in scripted]
            router = await exits.enter_async_context(engines.EngineRouter(addresses, SETTINGS))
            await wait_until(
                lambda: sum(link.up for link, _ in router._links.values()) == len(scripted)
            )
            return router

        yield start


@pytest.mark.parametrize(
    ("reason", "keeps_other_games"),
    [(GameReason.LOG_TOO_NEW, True), (CommonReason.STORE_UNAVAILABLE, False)],
)
async def test_an_engine_is_passed_over_only_for_what_its_reason_is_about(
    router_to, monkeypatch, reason, keeps_other_games
):
    monkeypatch.setattr(engines, "_DEMOTION_SECONDS", 3600)
    old, new = ScriptedEngine(), ScriptedEngine()
    router = await router_to(old, new)
    for number in range(40):
        await router.ask(GetGameRequest(game_id=str(number)), GetGameResponse)
    troubled, other, *_ = old.seen
    old.seen, old.errors = [], {troubled: reason}

    with refused(reason.name):
        await Stream(router, WatchGameRequest(game_id=troubled), Caller()).next()
    await Stream(router, WatchGameRequest(game_id=troubled), Caller()).rest()
    await router.ask(GetGameRequest(game_id=other), GetGameResponse)
    assert old.seen == ([troubled, other] if keeps_other_games else [troubled])


@pytest.mark.parametrize("read", [ListScoresRequest, WatchGameRequest])
async def test_a_move_goes_ahead_of_a_crowd_of_reads(router_to, monkeypatch, read):
    monkeypatch.setattr(backlog, "_LONGEST_TURN_SECONDS", 3600)
    router = await router_to(engine := ScriptedEngine())
    crowd = [Stream(router, read(game_id="slow"), Caller()) for _ in range(50)]
    await Stream(router, SubmitActionRequest(game_id="move"), Caller()).next()
    assert engine.seen == ["slow"] * 4 + ["move"]
    await asyncio.gather(*(call.close() for call in crowd))


async def test_reads_that_hang_hold_up_no_others_for_long(router_to):
    router = await router_to(ScriptedEngine())
    hung = [Stream(router, ListScoresRequest(game_id="slow"), Caller()) for _ in range(4)]
    assert await Stream(router, ListScoresRequest(game_id="quick"), Caller()).next() is not None
    await asyncio.gather(*(call.close() for call in hung))


@pytest.mark.parametrize("bound", [(backlog, "_MOST_UNANSWERED"), (dispatch, "_MOST_UNARY_CALLS")])
async def test_a_server_that_refuses_reads_still_takes_moves(router_to, monkeypatch, bound):
    monkeypatch.setattr(*bound, 10)
    router = await router_to(ScriptedEngine())
    crowd = [Stream(router, GetGameRequest(game_id="slow"), Caller()) for _ in range(20)]
    with refused("OVERLOADED"):
        await crowd[-1].next()
    assert await Stream(router, SubmitActionRequest(game_id="move"), Caller()).next() is not None
    await asyncio.gather(*(call.close() for call in crowd))


async def test_a_spectators_turn_lasts_until_they_have_caught_up(router_to, monkeypatch):
    monkeypatch.setattr(backlog, "_LONGEST_TURN_SECONDS", 3600)
    router = await router_to(engine := ScriptedEngine())
    crowd = [Stream(router, WatchGameRequest(game_id="watched"), Caller()) for _ in range(10)]
    for spectator in crowd:
        spectator.reading.clear()
    for _ in range(3):
        await Stream(router, SubmitActionRequest(game_id="move"), Caller()).next()
    assert engine.seen.count("watched") == 4
    for spectator in crowd:
        spectator.reading.set()
    assert [len(await spectator.rest()) for spectator in crowd] == [1] * 10
