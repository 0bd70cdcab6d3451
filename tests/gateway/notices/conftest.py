import contextlib

import pytest

from brewhouse_gateway.webhooks.webhooks import Webhooks
from tests.gateway.receivers import Clock, Receiver


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def webhooks(store, clock):
    return Webhooks(store, clock)


@pytest.fixture
async def new_receiver():
    async with contextlib.AsyncExitStack() as receivers:
        yield lambda: receivers.enter_async_context(Receiver())


@pytest.fixture
async def receiver(new_receiver):
    return await new_receiver()
