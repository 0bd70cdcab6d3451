"""Fixtures for every test: a real Redis, and real service processes."""

import contextlib
import os
import signal

import hypothesis
import pytest

from brewhouse.threads import keep_numpy_to_one_thread
from brewhouse_server.store import Store
from tests.support.any_redis import any_redis
from tests.support.stacks import InspectableStack

# As in the workers. More threads would round some sums differently.
keep_numpy_to_one_thread()
hypothesis.settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
hypothesis.settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def _apart_from_the_developer(tmp_path_factory):
    """Keeps the shell's settings, and the sign-in saved at home, away from the tests."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("BREWHOUSE_")]:
            patch.delenv(name)
        patch.setenv("BREWHOUSE_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(scope="session", autouse=True)
def _children_hear_ctrl_c():
    """A shell's background job ignores SIGINT, and every process that it starts would too."""
    if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
        signal.signal(signal.SIGINT, lambda *_: None)


@pytest.fixture(scope="session")
def _shared_redis(tmp_path_factory):
    with any_redis(tmp_path_factory.mktemp("redis")) as server:
        yield server


@pytest.fixture
def redis_server(_shared_redis):
    """An empty Redis. It is shared, so a test that kills or configures one starts a RedisNode."""
    _shared_redis.client.flushall()
    return _shared_redis


@pytest.fixture
async def store(redis_server):
    async with Store(redis_server.settings) as store:
        yield store


@pytest.fixture(scope="session")
def stack(tmp_path_factory):
    """One of each service, shared by all tests. Leave them running, and no ticket waiting."""
    with (
        any_redis(tmp_path_factory.mktemp("stack")) as redis,
        InspectableStack(redis=redis) as stack,
    ):
        yield stack


@pytest.fixture
def start_stack():
    """Starts a private stack, which ends with the test. Takes InspectableStack's arguments."""
    with contextlib.ExitStack() as stacks:
        yield lambda *folder, **options: stacks.enter_context(InspectableStack(*folder, **options))


@pytest.fixture
async def new_guest(stack):
    """`await new_guest("Ada")` gives a library client that has signed in to the shared stack."""
    async with contextlib.AsyncExitStack() as clients:

        async def sign_in(name="Guest", **options):
            client = await clients.enter_async_context(stack.client(**options))
            await client.sign_in_as_guest(name)
            return client

        yield sign_in
