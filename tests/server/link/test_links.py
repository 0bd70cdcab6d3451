import asyncio
import contextlib

import pytest
from structlog.testing import capture_logs

from brewhouse.methods import method_for
from brewhouse.v1.game_pb2 import ListKeysRequest
from brewhouse_cli.stack.ports import LOOPBACK, free_port
from brewhouse_gateway.backends.engines import EngineRouter
from brewhouse_server.link import GATEWAY_LINK
from brewhouse_server.link.queues import BatchWriter
from brewhouse_server.link.server import Links
from brewhouse_server.reasons import ApiError
from brewhouse_server.rpc.calls import Route
from brewhouse_server.rpc.dispatch import Dispatcher
from brewhouse_server.rpc.grpc_server import GrpcServer
from brewhouse_server.rpc.service_client import trust_services
from brewhouse_server.settings import Address, ServiceSettings
from tests.support.waiting import wait_until

SETTINGS = ServiceSettings(service_token="t" * 32)


@contextlib.asynccontextmanager
async def engine():
    """Gives its address, and a list of the attempts to link to it."""
    attempts, trust = [], trust_services(SETTINGS)

    async def admit(method, call):
        attempts.append(call)
        await trust(method, call)

    keys = Route(method_for(ListKeysRequest()), lambda call: call.send(b""))
    dispatcher = Dispatcher([Links().route(GATEWAY_LINK, [keys])], admit)
    server = GrpcServer(dispatcher, public=False, max_request_bytes=1000)
    await server.start(address := Address(LOOPBACK, free_port()), None)
    yield str(address), attempts
    await server.stop(0)


async def test_a_wrong_service_token_is_named_by_the_readiness_check_and_logged_once():
    stranger = ServiceSettings(service_token="x" * 32)
    with capture_logs() as logged:
        async with engine() as (address, attempts), EngineRouter([address], stranger) as router:
            await wait_until(lambda: len(attempts) >= 3, "three attempts")
            with pytest.raises(ApiError, match="BREWHOUSE_SERVICE_TOKEN"):
                await router.check()
    assert sum("BREWHOUSE_SERVICE_TOKEN" in line.get("problem", "") for line in logged) == 1


@pytest.mark.parametrize("writes_before_failing", [0, 1], ids=["client", "server"])
async def test_a_link_whose_writer_fails_ends_its_calls_and_comes_back(
    monkeypatch, writes_before_failing
):
    run, failures = BatchWriter.run, []

    async def run_until_told(writer, write):
        async def write_or_fail(batch):
            if failures and failures.pop():
                raise RuntimeError("a bug")
            await write(batch)

        await run(writer, write_or_fail)

    async def answers():
        await router.check()
        return True

    monkeypatch.setattr(BatchWriter, "run", run_until_told)
    async with engine() as (address, _), EngineRouter([address], SETTINGS) as router:
        await wait_until(answers, "a link", ignoring=ApiError)
        failures += [True] + [False] * writes_before_failing
        with pytest.raises(ApiError, match="engine service"):
            await asyncio.wait_for(router.check(), 8)
        await wait_until(answers, "another link", ignoring=ApiError)
