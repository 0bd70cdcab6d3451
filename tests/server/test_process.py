import asyncio
import contextlib
from types import SimpleNamespace

import aiohttp
import pytest
from prometheus_client import REGISTRY

from brewhouse.errors import BrewhouseError
from brewhouse_cli.stack.ports import LOOPBACK, free_port
from brewhouse_server import tasks
from brewhouse_server.process import Process
from brewhouse_server.reasons import CommonReason
from brewhouse_server.settings import Address, RedisSettings, ServiceSettings
from brewhouse_server.store.signals import Signals
from tests.support.proxy import Proxy
from tests.support.waiting import wait_until

LAST_STEP = "brewhouse_loop_last_step_timestamp_seconds"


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


async def test_a_service_whose_checks_hang_is_not_alive_and_one_in_an_outage_is(monkeypatch):
    monkeypatch.setattr("brewhouse_server.process._HUNG_SECONDS", 0, raising=False)
    flowing, checks = asyncio.Event(), []

    async def check():
        await flowing.wait()
        checks.append("failed")
        raise CommonReason.STORE_UNAVAILABLE.error("It is away.")

    async def start(process):
        process.require("redis", check)

    async with running(start, redis_timeout_seconds=0.01, redis_wait_seconds=0.01) as answers:
        await answers("/healthz", 503)
        flowing.set()
        await wait_until(lambda: len(checks) > 4)
        await answers("/healthz", 200)


@pytest.mark.parametrize("now", [1000.0, 1000.003, 999.998, 1000.25])
def test_loops_wake_on_one_tick_and_never_late(monkeypatch, now):
    monkeypatch.setattr(tasks, "time", SimpleNamespace(monotonic=lambda: now))

    wakings = [now + tasks.time_to_rest(seconds) for seconds in (0.1, 0.4, 1.2)]

    assert wakings == pytest.approx([now + 0.1, 1000.4, 1001.2])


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


async def test_a_hung_loop_shows_in_the_metrics_and_lasting_work_does_not():
    steps = []

    async def start(process):
        async def step():
            steps.append(REGISTRY.get_sample_value(LAST_STEP, {"loop": "hangs"}))
            if len(steps) == 2:
                await asyncio.Future()

        process.repeat("hangs", step, every=0.01)
        process.spawn("lasts", asyncio.Future)

    async with running(start) as answers:
        await wait_until(lambda: len(steps) == 2)
        text = await answers("/metrics", 200)
    assert f'{LAST_STEP}{{loop="hangs"}}' in text
    assert f'{LAST_STEP}{{loop="lasts"}}' not in text
    assert steps[0] <= steps[1] == REGISTRY.get_sample_value(LAST_STEP, {"loop": "hangs"})


async def test_lasting_work_is_watched_once_it_reports_a_step():
    async def work():
        tasks.note_step()
        await asyncio.Future()

    async def start(process):
        process.spawn("reports", work)

    async with running(start):
        await wait_until(lambda: REGISTRY.get_sample_value(LAST_STEP, {"loop": "reports"}))


async def test_a_process_ends_with_a_task_that_it_cannot_do_without():
    async def start():
        process.stop_with("HTTP server", asyncio.create_task(asyncio.sleep(0)))

    async with contextlib.AsyncExitStack() as exits:
        settings = ServiceSettings(service_token="t" * 32, ops_port=free_port())
        process = Process("test", settings, exits)
        with pytest.raises(BrewhouseError, match="HTTP server"):
            await process.run(start, asyncio.Event())


async def test_signals_outlive_a_failure_that_is_not_an_outage(redis_server):
    failures = [ValueError("a bug")]

    async def find():
        if failures:
            raise failures.pop()
        return Address(LOOPBACK, redis_server.port)

    signals = Signals(RedisSettings(), find)
    with signals.listen("channel") as wakeup:
        assert await wakeup.wait(10)
    await signals.close()
