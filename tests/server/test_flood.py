import asyncio
import time

import grpc

from brewhouse.client import CallError
from brewhouse.client.over_grpc import GrpcTransport
from brewhouse.methods import method_for
from brewhouse.v1.game_pb2 import ListKeysRequest
from brewhouse_cli.stack.ports import LOOPBACK, free_port
from brewhouse_server.rpc import grpc_server
from brewhouse_server.rpc.calls import Route
from brewhouse_server.rpc.dispatch import Dispatcher
from brewhouse_server.settings import Address


async def test_a_public_server_turns_a_flood_away_with_an_error_that_clients_retry(monkeypatch):
    async def hog(call):
        time.sleep(0.02)  # noqa: ASYNC251
        await call.send(b"")

    monkeypatch.setattr(grpc_server, "_MOST_PUBLIC_CALLS_WAITING", 5)
    method, address = method_for(ListKeysRequest()), Address(LOOPBACK, free_port())
    dispatcher = Dispatcher([Route(method, hog)])
    server = grpc_server.GrpcServer(dispatcher, public=True, max_request_bytes=1000)
    await server.start(address, None)
    client = GrpcTransport(str(address), 60, False, None)
    try:
        flood = [client.unary(method.path, b"", "") for _ in range(200)]
        outcomes = await asyncio.gather(*flood, return_exceptions=True)

        refused = [outcome for outcome in outcomes if isinstance(outcome, CallError)]
        assert {error.code for error in refused} == {grpc.StatusCode.UNAVAILABLE}
        assert 5 <= outcomes.count(b"") == 200 - len(refused) < 100
        assert await client.unary(method.path, b"", "") == b""
    finally:
        await client.close()
        await server.stop(0)
