"""The limits as a client meets them. Each test poses as its own address, behind a proxy."""

import asyncio
import gzip
import json
import secrets

import pytest

from brewhouse.v1.game_pb2 import ListKeysRequest, PlayRequest, PlayResponse, WatchGameRequest
from brewhouse.v1.history_pb2 import WatchFinishedGamesRequest
from brewhouse.v1.notice_pb2 import WatchNoticesRequest
from brewhouse.v1.player_pb2 import CreateGuestRequest, CreateNonceRequest, GetAccountRequest
from brewhouse.v1.tournament_pb2 import ImportRosterRequest
from brewhouse_gateway.limits import rates
from brewhouse_gateway.limits.sizes import DEEPEST_JSON, LARGEST_HEAD, LARGEST_REQUEST
from tests.gateway.stage import private_game, token
from tests.gateway.wire import METHODS, PROTOCOLS
from tests.support.waiting import wait_until

CREATE_GUEST = METHODS["PlayerService/CreateGuest"]


def new_address():
    return {"x-forwarded-for": f"2001:db8:{secrets.token_hex(2)}:{secrets.token_hex(2)}::1"}


async def test_a_hall_of_200_behind_one_address_is_within_the_usual_limits(limited):
    wire, hall = await limited(), new_address()

    async def arrive():
        guest = await wire.value(CreateGuestRequest(), headers=hall)
        stream = wire.open(WatchNoticesRequest(), guest.access_token, headers=hall)
        return stream, (await anext(stream)).code

    streams, codes = zip(*await asyncio.gather(*(arrive() for _ in range(200))), strict=True)
    for stream in streams:
        await stream.aclose()
    assert set(codes) == {"OK"}


async def test_calls_are_limited_by_player_address_and_app_across_replicas(cast, limited):
    limits = {
        "player_calls_per_minute": 4,
        "address_calls_per_minute": 6,
        "app_calls_per_minute": 7,
    }
    wires = [await limited(**limits), await limited(**limits)]
    app_id = (await (await cast.player()).app.register_app(display_name="App")).app.id
    ada, bo, cy = [token(await cast.player(app_id=app_id)) for _ in range(3)]
    hall, home = new_address(), new_address()

    async def allowed(credential, address, whose):
        answers = [
            await wires[n % 2].ask(GetAccountRequest(), credential, PROTOCOLS[n % 3], address)
            for n in range(9)
        ]
        for answer in answers[-3:]:
            assert answer[:2] == ("RESOURCE_EXHAUSTED", "RATE_LIMITED")
            assert 0 < answer.retry_seconds <= 60
        assert whose in next(answer.body for answer in answers if answer.reason == "RATE_LIMITED")
        return sum(answer.reason != "RATE_LIMITED" for answer in answers)

    assert await allowed(ada, hall, b"player") == 4
    assert await allowed(bo, hall, b"address") == 2
    assert await allowed(cy, home, b"app") == 1
    assert await allowed("guessed", new_address(), b"address") == 6


async def test_rosters_are_limited_by_the_rows_that_they_could_hold(cast, limited, monkeypatch):
    monkeypatch.setattr(rates, "_ROSTER_ROWS_PER_HOUR", 8000)
    wire, hall, ada = await limited(), new_address(), token(await cast.player())
    upload = ImportRosterRequest(tournament_id="a" * 24, file=b"x" * 12_000)
    reasons = [(await wire.ask(upload, ada, headers=hall)).reason for _ in range(3)]
    assert reasons == ["TOURNAMENT_NOT_FOUND", "TOURNAMENT_NOT_FOUND", "RATE_LIMITED"]


async def test_guests_and_sign_ins_are_limited_by_address(limited):
    wire = await limited(address_guests_per_hour=2, address_sign_ins_per_hour=1)
    address = new_address()
    for request, most in ((CreateGuestRequest(), 2), (CreateNonceRequest(), 1)):
        reasons = [(await wire.ask(request, headers=address)).reason for _ in range(most + 1)]
        assert reasons == [""] * most + ["RATE_LIMITED"]
        await wire.value(request, headers=new_address())
    async with wire.http.post(CREATE_GUEST.path, json={}, headers=address) as reply:
        assert reply.status == 429
        assert 3000 < int(reply.headers["retry-after"]) <= 3600


async def test_a_forwarded_address_counts_for_nothing_without_a_trusted_proxy(cast, extra_gateway):
    wire = (await extra_gateway(rate_limits=True, address_calls_per_minute=1)).wire
    await cast.store.call("DEL", "gateway:rate:address_calls:127.0.0.1")
    await wire.value(ListKeysRequest(), headers=new_address())
    assert (await wire.ask(ListKeysRequest(), headers=new_address())).reason == "RATE_LIMITED"


async def test_actions_on_a_play_stream_count_as_calls(cast, limited):
    wire, player = await limited(player_calls_per_minute=5), await cast.player()
    requests = [PlayRequest(game_id=await private_game(player))]
    requests += [PlayRequest(request_id=str(n), action_index=0) for n in range(20)]
    start = wire.channel.stream_stream(
        METHODS["GameService/Play"].path, PlayRequest.SerializeToString, PlayResponse.FromString
    )
    stream = start(metadata=[("authorization", f"Bearer {token(player)}"), *new_address().items()])
    await stream.write(requests[0])
    for request in requests[1:5]:
        await stream.write(request)
        while (await stream.read()).refusal.request_id != request.request_id:
            pass
    await stream.write(requests[5])
    assert (await stream.code()).name == "RESOURCE_EXHAUSTED"


async def test_open_streams_are_limited_across_replicas_and_closing_one_frees_it(cast, limited):
    here, there = [await limited(player_streams=2, address_streams=1) for _ in range(2)]
    player, address = await cast.player(), new_address()
    for request, credential, most in (
        (WatchGameRequest(game_id=await private_game(player)), token(player), 2),
        (WatchFinishedGamesRequest(), None, 1),
    ):

        async def one_more(request=request, credential=credential):
            return await there.ask(request, credential, headers=address)

        async def one_more_fits():
            return (await one_more()).code == "OK"

        streams = [here.open(request, credential, PROTOCOLS[-n], address) for n in range(most)]
        assert [(await anext(stream)).code for stream in streams] == ["OK"] * most
        refusal = await one_more()
        assert (refusal.reason, refusal.retry_seconds) == ("TOO_MANY_STREAMS", 5)
        await streams.pop().aclose()
        await wait_until(one_more_fits, timeout=20)
        for stream in streams:
            await stream.aclose()


@pytest.mark.parametrize("protocol", PROTOCOLS)
async def test_only_a_roster_may_be_large(cast, wire, protocol):
    large = await wire.ask(CreateGuestRequest(display_name="x" * (64 << 10)), protocol=protocol)
    assert large[:2] == ("RESOURCE_EXHAUSTED", "REQUEST_TOO_LARGE")
    player = token(await cast.player())
    roster = ImportRosterRequest(request_id="1", file=bytes(1 << 20))
    assert (await wire.ask(roster, player, protocol)).code in ("NOT_FOUND", "INVALID_ARGUMENT")
    roster.file = bytes(LARGEST_REQUEST)
    assert (await wire.ask(roster, player, protocol)).code == "RESOURCE_EXHAUSTED"


async def test_a_small_request_cannot_unpack_into_a_large_one(wire):
    packed = gzip.compress(b" " * (8 << 20))
    answer = await wire.send(CREATE_GUEST, packed, None, "json", {"content-encoding": "gzip"})
    assert answer.reason == "REQUEST_TOO_LARGE"


async def test_nesting_is_limited(wire):
    def nested(depth):
        return json.dumps({"unknown": json.loads("[" * (depth - 1) + "]" * (depth - 1))}).encode()

    for depth, too_deep in ((DEEPEST_JSON, False), (DEEPEST_JSON + 1, True)):
        answer = await wire.send(CREATE_GUEST, nested(depth), None, "json")
        assert (b"nested" in answer.body) == too_deep
    for data, protocol in (
        (nested(DEEPEST_JSON + 1), "json"),
        (b"[" * 60_000, "json"),
        (b"\x7b" * 101 + b"\x7c" * 101, "grpc"),
    ):
        assert (await wire.send(CREATE_GUEST, data, None, protocol)).reason == "BAD_REQUEST"


async def test_headers_are_limited(wire):
    for size, status in ((LARGEST_HEAD - 1000, 200), (LARGEST_HEAD + 5000, 400)):
        async with wire.http.post(CREATE_GUEST.path, json={}, headers={"x": "x" * size}) as reply:
            assert reply.status == status
