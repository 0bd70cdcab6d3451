from types import SimpleNamespace
from unittest.mock import AsyncMock

import pytest

from brewhouse_matchmaking.engine_client import EngineClient
from brewhouse_matchmaking.settings import MatchmakingSettings
from brewhouse_matchmaking.wiring import wire
from brewhouse_server.rpc.replicas import Replicas
from brewhouse_server.rpc.service_client import ServiceClient
from tests.matchmaking.harness import Player, TurnedClock
from tests.support.proxy import Proxy


@pytest.fixture
def turned_clock():
    return TurnedClock()


@pytest.fixture
def engine_link(stack, monkeypatch):
    """The way to the shared stack's engine, which a test may break. No line goes around it."""
    monkeypatch.setattr("brewhouse_server.link.client.dial", AsyncMock(return_value=None))
    with Proxy(int(stack.engines[0].grpc_address.rpartition(":")[2])) as proxy:
        yield proxy


@pytest.fixture
async def engines(stack, engine_link):
    settings = MatchmakingSettings(
        engine_addresses=[engine_link.address],
        service_token=stack.settings["BREWHOUSE_SERVICE_TOKEN"],
    )
    async with Replicas(settings.engine_addresses, "engine") as engines:
        yield ServiceClient(engines, settings)


@pytest.fixture
def new_replica(store, engines, turned_clock):
    """Makes one more matchmaking on the same empty Redis and the same real engine."""
    settings = MatchmakingSettings(engine_addresses=["unused:1"], service_token="x" * 32)

    def build(store=store, engine=engines):
        parts = vars(wire(settings, store, engine, turned_clock))
        return SimpleNamespace(
            **parts, store=store, clock=turned_clock, engine=EngineClient(engine)
        )

    return build


@pytest.fixture
def matchmaking(new_replica):
    return new_replica()


@pytest.fixture
def players(matchmaking):
    return [Player(matchmaking) for _ in range(5)]
