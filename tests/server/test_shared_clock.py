import pytest
from prometheus_client import REGISTRY
from structlog.testing import capture_logs

from brewhouse_server.clock import system_clock
from brewhouse_server.shared_clock import SharedClock

HOUR = 3_600_000


class World:
    """Time that the test moves, and a real Redis whose answer to TIME is taken from it."""

    def __init__(self, store):
        self.now = system_clock()
        self.redis_fast_ms = 0
        self.reply_delay_ms = 0
        self._store = store

    async def run(self, *script):
        _, *rest = await self._store.run(*script)
        redis_ms = self.now + self.redis_fast_ms
        self.now += self.reply_delay_ms
        return redis_ms, *rest

    async def replica(self, monotonic=None):
        clock = SharedClock(self, lambda: self.now, monotonic or (lambda: self.now - 10**12))
        await clock.sync()
        return clock

    async def errors_after(self, milliseconds, *clocks):
        self.now += milliseconds
        for clock in clocks:
            await clock.sync()
        return [clock() - self.now for clock in clocks]


@pytest.fixture
def world(store):
    return World(store)


@pytest.mark.parametrize("skew_ms", [20_000, HOUR, -HOUR])
async def test_a_machines_own_clock_is_ignored_and_reported(store, skew_ms):
    clock = SharedClock(store, lambda: system_clock() + skew_ms)
    before = system_clock()
    with capture_logs() as lines:
        await clock.sync()
        await clock.sync()

    assert before - 2 <= clock() <= system_clock() + 2
    skew = REGISTRY.get_sample_value("brewhouse_clock_skew_seconds")
    assert skew == pytest.approx(skew_ms / 1000, abs=5)
    assert [line["event"] for line in lines] == ["this machine's clock is skewed"]


@pytest.mark.parametrize("step_ms", [20_000, HOUR, -20_000, -HOUR])
async def test_a_passing_step_of_the_clock_of_redis_moves_no_replica(world, step_ms):
    clocks = [await world.replica(), await world.replica()]
    world.redis_fast_ms = step_ms
    assert await world.errors_after(1000, *clocks) == [0, 0]

    clocks.append(await world.replica())
    assert await world.errors_after(0, *clocks) == [0, 0, 0]

    world.redis_fast_ms = 0
    assert await world.errors_after(3000, *clocks) == [0, 0, 0]


@pytest.mark.parametrize("step_ms", [HOUR, -24 * HOUR])
async def test_a_lasting_step_forward_or_far_back_is_followed(world, step_ms):
    clocks = [await world.replica(), await world.replica()]
    world.redis_fast_ms = step_ms
    await world.errors_after(1000, *clocks)

    assert await world.errors_after(61_000, *clocks) == [step_ms, step_ms]
    assert await world.errors_after(1000, *clocks) == [step_ms, step_ms]


async def test_a_lasting_step_back_is_followed_by_running_slow(world):
    clock = await world.replica()
    world.redis_fast_ms = -1000

    errors = [(await world.errors_after(5000, clock))[0] for _ in range(6)]

    assert errors == [0, -250, -500, -750, -1000, -1000]


async def test_a_slow_reply_moves_nothing(world):
    clock = await world.replica()
    world.reply_delay_ms = 3000

    assert await world.errors_after(1000, clock) == [0]


async def test_a_replica_that_was_suspended_catches_up_and_holds_nobody_back(world):
    slept_ms = 0
    awake, sleeper = await world.replica(), await world.replica(lambda: world.now - slept_ms)
    slept_ms = HOUR
    await world.errors_after(HOUR, awake)

    assert await world.errors_after(1000, sleeper, awake) == [0, 0]
