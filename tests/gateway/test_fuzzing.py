"""Seeded fuzzing of every public method, as protobuf and as JSON."""

import asyncio
import random
import re
from collections import Counter
from contextlib import closing
from typing import NamedTuple

import pytest

from brewhouse.v1.game_pb2 import PlayRequest, PlayResponse
from brewhouse_gateway.players.handlers import PlayerHandlers
from brewhouse_server.reasons import CommonReason
from tests.gateway.access_table import NEEDS
from tests.gateway.odd_requests import fill, odd_request
from tests.gateway.stage import private_game, token
from tests.gateway.wire import METHODS, Answer
from tests.gateway.world import new_world
from tests.support.redis_servers import RedisNode
from tests.support.stacks import InspectableStack, log_events
from tests.support.waiting import wait_until

FAILURES = {"INTERNAL", "UNKNOWN", "DATA_LOSS", "UNAVAILABLE"}
# After one of these, the next method would find too little left to work on.
SPOILS = re.compile("/(Ban|CallOff|Delete|JoinGame|Leave|MakeRuling|Resign|Revoke|Sign|Start)")
# A refused call is meant to leave these marks: an admin's attempt, and a wrong guess at a code.
# The engines write the last two by the clock.
MAY_CHANGE = re.compile("gateway:admin-acts|.*guess|fence:|engine:roster|engine:.*:pulse")
SILENCE_SECONDS = 0.1
QUIET_SECONDS = 0.05
RECHECKS = 6


class Case(NamedTuple):
    name: str
    protocol: str
    seed: int


@pytest.fixture(scope="module")
def node(tmp_path_factory):
    with RedisNode(tmp_path_factory.mktemp("fuzzing"), 'notify-keyspace-events "Kg$lshzt"') as node:
        yield node


@pytest.fixture(scope="module")
def stack(node):
    """A stack of its own, since the tests count every write to its Redis."""
    with InspectableStack(redis=node) as stack:
        processes = [service.pid for service in stack.services]
        yield stack
        assert [service.pid for service in stack.services] == processes
        logged = [event for service in stack.services for event in log_events(service)]
        assert [event for event in logged if event["level"] == "error"] == []


class Writes:
    """The keys that change in a Redis."""

    def __init__(self, node):
        self._events = node.client.pubsub()
        self._events.psubscribe("__keyspace@0__:*")

    def since_last_asked(self):
        self._events.ping()
        found = set()
        while (event := self._events.get_message(timeout=60))["type"] != "pong":
            if event["type"] == "pmessage":
                found.add(event["channel"].removeprefix("__keyspace@0__:"))
        return {key for key in found if not MAY_CHANGE.match(key)}

    def close(self):
        self._events.close()


class Fuzzer:
    def __init__(self, cast, wire, writes):
        self.codes = Counter()
        self.accepted_writes = 0
        self._cast, self._wire, self._writes = cast, wire, writes
        self._world = None

    async def run(self, cases, settle=False):
        """The refused cases during which something changed, with what."""
        suspects, spoiled, last_name = {}, True, None
        for case in cases:
            if spoiled and (case.name != last_name or self._world is None):
                self._world, spoiled = await new_world(self._cast), False
            last_name = case.name
            self._writes.since_last_asked()
            if settle:
                await wait_until(self._quiet, "the services to stop writing")
            answer = await self._send(case)
            assert answer.code not in FAILURES, (case, answer)
            assert answer.code == "OK" or answer.reason, (case, answer)
            self.codes[answer.code] += 1
            if answer.code == "OK":
                spoiled |= bool(SPOILS.search(case.name))
                self.accepted_writes += bool(self._writes.since_last_asked())
            elif changed := self._writes.since_last_asked():
                suspects[case] = changed
            if answer.reason == "TOKEN_REVOKED":
                self._world = None
        return suspects

    async def culprits_among(self, suspects):
        """Bots and outboxes write too. A call that is itself to blame does it in each new world."""
        for attempt in range(RECHECKS):
            suspects = await self.run(suspects, settle=attempt >= 2)
        return suspects

    async def _quiet(self):
        await asyncio.sleep(QUIET_SECONDS)
        return not self._writes.since_last_asked()

    async def _send(self, case):
        world, method = self._world, METHODS[case.name]
        rng = random.Random(str(case))
        data = odd_request(rng, method.request_type, world.ids, case.protocol == "json")
        holders = {"admin": token(world.admin), "app": world.app_key}
        players = [token(world.owner)] * 3 + [token(world.other)]
        credential = holders.get(NEEDS[case.name]) or rng.choice(players)
        try:
            async with asyncio.timeout(SILENCE_SECONDS if method.server_streaming else None):
                return await self._wire.send(method, data, credential, case.protocol)
        except TimeoutError:
            return Answer("OK")


@pytest.fixture
def fuzzer(node, cast, wire):
    with closing(Writes(node)) as writes:
        yield Fuzzer(cast, wire, writes)


@pytest.mark.parametrize(
    "seeds",
    [range(4), pytest.param(range(4, 12), marks=[pytest.mark.slow, pytest.mark.timeout(900)])],
    ids=["brief", "long"],
)
async def test_no_request_breaks_a_service_and_no_refused_one_changes_anything(fuzzer, seeds):
    suspects = await fuzzer.run(
        Case(name, protocol, seed)
        for name in METHODS
        for seed in seeds
        for protocol in ("grpc", "json")
    )
    print(dict(fuzzer.codes), len(suspects), "to check again")
    assert fuzzer.accepted_writes > 50
    assert min(fuzzer.codes[code] for code in ("OK", "INVALID_ARGUMENT", "NOT_FOUND")) > 50

    assert await fuzzer.culprits_among(suspects) == {}


async def test_the_fuzzer_catches_a_refusal_that_writes(node, cast, extra_gateway, monkeypatch):
    async def careless(service, _request, call):
        await service.accounts.rename(call.caller.player_id, "Changed")
        raise CommonReason.BAD_REQUEST.error("Too late.")

    monkeypatch.setattr(PlayerHandlers, "get_account", careless)
    with closing(Writes(node)) as writes:
        fuzzer = Fuzzer(cast, (await extra_gateway()).wire, writes)
        cases = [Case("PlayerService/GetAccount", "grpc", 0)]
        assert list(await fuzzer.culprits_among(cases)) == cases


async def test_odd_actions_on_a_play_stream_are_refused_one_by_one(cast, wire):
    player = await cast.player()
    game_id = await private_game(player)
    await player.game.join_game(game_id=game_id, entropy=bytes(16))
    start = wire.channel.stream_stream(
        METHODS["GameService/Play"].path, PlayRequest.SerializeToString, PlayResponse.FromString
    )
    stream = start(metadata=[("authorization", f"Bearer {token(player)}")])
    await stream.write(PlayRequest(game_id=game_id))
    while not (view := (await stream.read()).game).legal_actions:
        pass

    rng, reasons = random.Random(1), set()
    for _ in range(150):
        request = PlayRequest()
        fill(rng, request, {"expected_version": view.version})
        by_index = request.HasField("action_index") and request.action_index < len(
            view.legal_actions
        )
        if by_index or request.action in view.legal_actions:
            continue
        await stream.write(request)
        while not (response := await stream.read()).HasField("refusal"):
            assert not response.HasField("entry")
        assert response.refusal.status.code not in (2, 13), request
        reasons.add(response.refusal.status.reason)
    stream.cancel()
    assert len(reasons) >= 3
    assert (await player.game.get_game(game_id=game_id)).game.version == view.version
