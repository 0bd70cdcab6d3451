from brewhouse.methods import method_for
from brewhouse.v1.game_pb2 import ListKeysRequest, WatchGameRequest
from brewhouse_server.link.client import OwnCall
from brewhouse_server.rpc.calls import Route
from brewhouse_server.rpc.dispatch import Dispatcher
from tests.support.engines import refused


async def test_a_draining_gateway_answers_a_late_call_but_opens_no_stream():
    unary, stream = (
        Route(method_for(kind()), lambda call: call.send(b"answer"))
        for kind in (ListKeysRequest, WatchGameRequest)
    )
    dispatcher = Dispatcher([unary, stream], answers_late_calls=True)
    dispatcher.drain()

    await dispatcher.run(unary, call := OwnCall(b"", None))
    assert call.response == b"answer"
    with refused("SHUTTING_DOWN"):
        await dispatcher.run(stream, OwnCall(b"", None))
