import contextlib

import pytest

from tests.support.engines import Node, StoppedClock


@pytest.fixture
def clock():
    return StoppedClock()


@pytest.fixture
async def start_node(redis_server, clock):
    async with contextlib.AsyncExitStack() as nodes:

        async def start(redis=redis_server, **settings):
            return await nodes.enter_async_context(Node(redis.settings, clock, **settings))

        yield start


@pytest.fixture
async def node(start_node):
    return await start_node()


@pytest.fixture
async def other(start_node):
    """A second replica."""
    return await start_node()
