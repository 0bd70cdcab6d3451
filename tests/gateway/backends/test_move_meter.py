"""What the objectives for moves are computed from."""

import pytest
from prometheus_client import REGISTRY

from brewhouse.client import CallError
from brewhouse.internal.v1.caller_pb2 import Caller
from brewhouse.methods import method_for
from brewhouse.v1.game_pb2 import PlayRequest
from brewhouse_gateway.backends.move_meter import metered
from brewhouse_server.link.client import OwnCall, away
from brewhouse_server.rpc.calls import Route
from tests.support.engines import refused
from tests.support.stacks import metric

COUNT = "brewhouse_move_answer_seconds_count"


@pytest.mark.parametrize("grpc", [False, True])
async def test_each_move_is_counted_once_by_its_answer(stack, grpc):
    def counts():
        gateway = stack.gateways[0]
        return metric(gateway, COUNT, code="OK"), metric(gateway, COUNT)

    async def move(session):
        game = await session.next_turn()
        with pytest.raises(CallError):
            await session.act(game, len(game.legal_actions))
        await session.act(game, 0)

    async with stack.client(grpc=grpc) as ada, stack.client(grpc=grpc) as bo:
        for client in (ada, bo):
            await client.sign_in_as_guest("Player")
            ticket = (await client.matchmaking.create_ticket(player_counts=[2])).ticket
        game_id = await bo.wait_for_match(ticket)
        async with ada.play(game_id) as first, bo.play(game_id) as second:
            for one in (first, second):
                await one.wait_until(lambda one=one: one.game.HasField("board"))
            accepted, answered = counts()
            await move(first if first.game.legal_actions else second)
            assert counts() == (accepted + 1, answered + 2)


async def test_an_action_whose_stream_fails_has_failed():
    async def lose_the_engine(call):
        await call.receive()
        raise away("engine")

    action = PlayRequest(request_id="a", action_index=0)
    before = REGISTRY.get_sample_value(COUNT, {"code": "UNAVAILABLE"})
    route = metered(Route(method_for(action), lose_the_engine))
    with refused("SERVICE_UNAVAILABLE"):
        await route.handler(OwnCall(action.SerializeToString(), Caller()))
    assert REGISTRY.get_sample_value(COUNT, {"code": "UNAVAILABLE"}) == before + 1
