import asyncio
import contextlib

import aiohttp
import pytest

from brewhouse_cli.stack.ports import LOOPBACK, free_port
from brewhouse_server.process import Process
from brewhouse_server.reasons import CommonReason
from brewhouse_server.settings import ServiceSettings
from tests.support.proxy import Proxy
from tests.support.waiting import wait_until


@contextlib.asynccontextmanager
async def running(start, **settings):
    """Gives a function that probes the process's ops port."""
    port, stop = free_port(), asyncio.Event()
    async with contextlib.AsyncExitStack() as exits, aiohttp.ClientSession() as http:
        settings = ServiceSettings(service_token="t" * 32, ops_port=port, **settings)
        process = Process("test", settings, exits)
        task = asyncio.create_task(process.run(lambda: start(process), stop))

        async def answers(path, status):
            async def check():
                async with http.get(f"http://{LOOPBACK}:{port}{path}") as reply:
                    return reply.status == status and await reply.text()

            return await wait_until(check, f"{status} from {path}", ignoring=aiohttp.ClientError)

        yield answers
        stop.set()
        await task


async def test_a_service_is_alive_without_redis_and_ready_only_with_it(redis_server):
    with Proxy(redis_server.port) as proxy:
        proxy.refuse()
        async with running(lambda p: p.open_store(1), redis_addresses=proxy.address) as answers:
            assert "Redis" in await answers("/readyz", 503)
            await answers("/healthz", 200)
            proxy.heal()
            await answers("/readyz", 200)
            proxy.refuse()
            assert "redis" in await answers("/readyz", 503)
            await answers("/healthz", 200)


async def test_a_probe_can_leave_a_check_out():
    async def away():
        raise CommonReason.SERVICE_UNAVAILABLE.error("It is away.")

    async def start(process):
        process.require("matchmaking", away)

    async with running(start) as answers:
        await answers("/readyz?exclude=matchmaking", 200)
        assert await answers("/readyz", 503) == "matchmaking: It is away.\n"


@pytest.mark.timeout(60)
async def test_a_signal_ends_a_start_that_is_still_waiting():
    async with running(lambda _: asyncio.Future()) as answers:
        assert await answers("/readyz", 503) == "starting\n"
