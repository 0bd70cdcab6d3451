import asyncio

import pytest

from brewhouse.v1.game_pb2 import PlayRequest, WatchGameRequest
from brewhouse.v1.history_pb2 import WatchFinishedGamesRequest
from brewhouse.v1.notice_pb2 import WatchNoticesRequest
from brewhouse.v1.player_pb2 import ROLE_ADMIN, ROLE_PLAYER, GetAccountRequest, RefreshTokenRequest
from brewhouse_gateway.auth import stream_revoker
from brewhouse_gateway.players.accounts import Accounts
from tests.gateway.stage import private_game, token
from tests.gateway.wire import PROTOCOLS, ending
from tests.support.stacks import metric
from tests.support.waiting import wait_until


async def opened(answers):
    assert (await anext(answers)).code == "OK"
    return answers


async def test_signing_out_on_one_replica_ends_every_kind_of_stream_on_another(cast, extra_gateway):
    wire, player = (await extra_gateway()).wire, await cast.player()
    game_id = await private_game(player)
    requests = [
        WatchGameRequest(game_id=game_id),
        WatchNoticesRequest(),
        WatchFinishedGamesRequest(),
    ]
    streams = [
        await opened(wire.open(request, token(player), protocol))
        for request in requests
        for protocol in PROTOCOLS
    ]
    streams.append(await opened(wire.open(PlayRequest(game_id=game_id), token(player))))
    await player.player.sign_out()
    assert (await wire.ask(GetAccountRequest(), token(player))).reason == "TOKEN_REVOKED"
    async with asyncio.timeout(30):
        assert {await ending(stream) for stream in streams} == {"TOKEN_REVOKED"}


async def test_a_stream_ends_when_its_token_expires(cast, wire, extra_gateway):
    player = await cast.player(gateway=await extra_gateway(access_token_seconds=1))
    answers = wire.open(WatchNoticesRequest(), token(player))
    async with asyncio.timeout(30):
        assert await ending(answers) == "TOKEN_EXPIRED"


async def test_tokens_and_revocations_hold_on_a_gateway_that_starts_later(cast, extra_gateway):
    staying, leaving = await cast.player(), await cast.player()
    await leaving.player.sign_out(all_devices=True)
    wire = (await extra_gateway()).wire
    await wire.value(GetAccountRequest(), token(staying))
    await wire.value(RefreshTokenRequest(refresh_token=staying.credential.refresh_token), "stale")
    assert (await wire.ask(GetAccountRequest(), token(leaving))).reason == "TOKEN_REVOKED"


async def test_a_ban_a_lost_role_and_a_revoked_key_each_end_their_stream(cast, wire):
    admin, demoted = await cast.player(role=ROLE_ADMIN), await cast.player(role=ROLE_ADMIN)
    player = await cast.player()
    app = await admin.app.register_app(display_name="App")
    watch = WatchGameRequest(game_id=await private_game(player))
    prying = await opened(wire.open(watch, token(demoted)))
    notices = await opened(wire.open(WatchNoticesRequest(), token(player)))
    feed = await opened(wire.open(WatchFinishedGamesRequest(), app.secret_key))

    async with asyncio.timeout(30):
        await admin.admin.set_role(player_id=demoted.player_id, role=ROLE_PLAYER)
        assert await ending(prying) == "TOKEN_EXPIRED"
        await admin.admin.ban_player(player_id=player.player_id, reason="Testing")
        assert await ending(notices) == "ACCOUNT_BANNED"
        await admin.app.revoke_app_key(app_id=app.app.id, key_id=app.app.keys[0].id)
        assert await ending(feed) == "APP_KEY_INVALID"


async def test_a_revocation_whose_signal_was_lost_still_ends_the_stream(
    cast, extra_gateway, monkeypatch
):
    monkeypatch.setattr(stream_revoker, "_SWEEP_SECONDS", 0.1)
    wire, player = (await extra_gateway()).wire, await cast.player()
    notices = await opened(wire.open(WatchNoticesRequest(), token(player)))
    await Accounts(cast.store).change(player.player_id, lambda account: account.devices.clear())
    async with asyncio.timeout(30):
        assert await ending(notices) == "TOKEN_REVOKED"


@pytest.mark.parametrize("protocol", PROTOCOLS)
async def test_a_client_that_hangs_up_leaves_no_stream_behind(stack, cast, wire, protocol):
    player = await cast.player()
    requests = WatchGameRequest(game_id=await private_game(player)), WatchFinishedGamesRequest()

    def open_streams():
        return sum(metric(service, "brewhouse_open_streams") for service in stack.services)

    before = open_streams()
    streams = [await opened(wire.open(each, token(player), protocol)) for each in requests * 5]
    assert open_streams() >= 20
    for stream in streams:
        await stream.aclose()
    await wait_until(lambda: open_streams() <= before)


async def test_a_gateway_that_stops_ends_its_streams_as_unavailable(cast, extra_gateway):
    gateway, player = await extra_gateway(), await cast.player()
    streams = [
        await opened(gateway.wire.open(WatchNoticesRequest(), token(player), protocol))
        for protocol in PROTOCOLS
    ]
    gateway.stop.set()
    assert {await ending(stream) for stream in streams} == {"SHUTTING_DOWN"}
