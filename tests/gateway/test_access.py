"""Walks every method in the descriptors with every kind of credential."""

import asyncio

import grpc
import pytest

from brewhouse.internal.v1 import engine_pb2, link_pb2, matchmaking_pb2, tournament_codes_pb2
from brewhouse.internal.v1.caller_pb2 import Caller
from brewhouse.methods import methods_of
from brewhouse.v1.game_pb2 import GetGameRequest
from brewhouse.v1.player_pb2 import ROLE_ADMIN, ROLE_ORGANISER
from brewhouse_gateway.players.access_tokens import AccessTokens
from brewhouse_server.clock import system_clock
from tests.gateway.access_table import NEEDS, OPEN_TO_APPS, STRANGER_GETS
from tests.gateway.stage import token
from tests.gateway.wire import METHODS, PROTOCOLS
from tests.gateway.world import new_world

# No method can read this, so a call that is let in fails in its handler, having done nothing.
UNREADABLE = b"\xff"
LET_IN = ("INVALID_ARGUMENT", "BAD_REQUEST")

NEVER_GOOD = {
    "expired": "TOKEN_EXPIRED",
    "revoked": "TOKEN_REVOKED",
    "deleted": "TOKEN_REVOKED",
    "another server's": "TOKEN_INVALID",
    "refresh token": "TOKEN_INVALID",
    "revoked key": "APP_KEY_INVALID",
}
SATISFIES = {
    "none": {"anyone"},
    "player": {"anyone", "player"},
    "banned": {"anyone", "player"},
    "organiser": {"anyone", "player", "organiser"},
    "admin": {"anyone", "player", "organiser", "admin"},
    "app": {"anyone", "app"},
}
OPEN_TO_THE_BANNED = {"GetAccount", "SignOut", "ExportMyData", "DeleteAccount"}
PRIVATE_THINGS = {"game_id", "table_id", "ticket_id", "tournament_id", "app_id"}


def declared_answer(name, holder):
    if NEEDS[name] == "unchecked":
        return LET_IN
    if holder in NEVER_GOOD:
        return "UNAUTHENTICATED", NEVER_GOOD[holder]
    if holder == "app" and name in OPEN_TO_APPS:
        return LET_IN
    if NEEDS[name] not in SATISFIES[holder]:
        missing = holder == "none"
        return (
            ("UNAUTHENTICATED", "TOKEN_MISSING")
            if missing
            else ("PERMISSION_DENIED", "ROLE_REQUIRED")
        )
    if holder == "banned" and name.partition("/")[2] not in OPEN_TO_THE_BANNED:
        return "PERMISSION_DENIED", "ACCOUNT_BANNED"
    return LET_IN


@pytest.fixture
async def credentials(stack, cast):
    player, banned = await cast.player(), await cast.player()
    organiser = await cast.player(role=ROLE_ORGANISER)
    # The bad tokens are admins', so that only being bad can get them refused.
    admin, revoked, deleted = [await cast.player(role=ROLE_ADMIN) for _ in range(3)]
    await revoked.player.sign_out()
    await deleted.player.delete_account()
    await admin.admin.ban_player(player_id=banned.player_id, reason="Testing")
    app = await player.app.register_app(display_name="App")
    spare = await player.app.create_app_key(app_id=app.app.id)
    await player.app.revoke_app_key(app_id=app.app.id, key_id=spare.key.id)

    claims = admin.player_id, (await admin.player.get_account()).account.devices[0].id, 0
    keys = stack.settings["BREWHOUSE_TOKEN_KEYS"].split(",")
    return {
        "none": None,
        "expired": AccessTokens(keys, 900, lambda: system_clock() - 902_000).issue(*claims),
        "revoked": token(revoked),
        "deleted": token(deleted),
        "another server's": AccessTokens(["k" * 32], 900, system_clock).issue(*claims),
        "refresh token": admin.credential.refresh_token,
        "revoked key": spare.secret_key,
        "player": token(player),
        "banned": token(banned),
        "organiser": token(organiser),
        "admin": token(admin),
        "app": app.secret_key,
    }


def test_the_table_has_every_method_and_no_other():
    assert NEEDS.keys() == METHODS.keys(), "Say who may call it, in tests/gateway/access_table.py."
    naming_something = {
        name
        for name, method in METHODS.items()
        if PRIVATE_THINGS & set(method.request_type.DESCRIPTOR.fields_by_name)
    }
    assert STRANGER_GETS.keys() == naming_something


@pytest.mark.parametrize("protocol", PROTOCOLS)
async def test_every_method_answers_every_credential_as_declared(wire, credentials, protocol):
    assert credentials.keys() == NEVER_GOOD.keys() | SATISFIES.keys()
    for name, method in METHODS.items():
        answers = await asyncio.gather(
            *(wire.send(method, UNREADABLE, each, protocol) for each in credentials.values())
        )
        got = {holder: answer[:2] for holder, answer in zip(credentials, answers, strict=True)}
        if method.client_streaming and protocol not in ("grpc", "socket"):
            assert set(got.values()) == {("UNIMPLEMENTED", "NEEDS_NATIVE_GRPC")}
        else:
            assert got == {holder: declared_answer(name, holder) for holder in credentials}, name


async def test_a_stranger_who_names_anothers_things_gets_what_is_declared(cast, wire):
    world = await new_world(cast)
    proper = {
        **{name: world.ids[name] for name in (*PRIVATE_THINGS, "player_id", "key_id")},
        "player_ids": [world.other.player_id],
        "request_id": "1",
        "entropy": bytes(16),
        "expected_version": 1,
        "action_index": 0,
        "round": 1,
        "level": "BOT_LEVEL_RANDOM",
        "file": b"name\nDee\n",
        "ruling": {"cancel": {}},
        "name": "Stranger",
    }

    async def answer_to(name):
        kind = METHODS[name].request_type
        fields = proper | ({"reason": "Why not"} if name.startswith("Tournament") else {})
        if name == "GameService/Play":
            fields = {"game_id": proper["game_id"]}
        request = kind(**{k: v for k, v in fields.items() if k in kind.DESCRIPTOR.fields_by_name})
        # An organiser, since a role must open nothing of another's either.
        return (await wire.ask(request, token(await cast.player(role=ROLE_ORGANISER)))).code

    assert {name: await answer_to(name) for name in STRANGER_GETS} == STRANGER_GETS
    await world.owner.game.resign_game(game_id=world.ids["game_id"])


async def test_internal_methods_cannot_be_reached_even_with_the_service_token(stack, wire):
    headers = {"brewhouse-service-token": stack.settings["BREWHOUSE_SERVICE_TOKEN"]}
    internal = [
        method
        for module in (engine_pb2, link_pb2, matchmaking_pb2, tournament_codes_pb2)
        for service in module.DESCRIPTOR.services_by_name.values()
        for method in methods_of(service)
    ]
    assert internal
    for method in internal:
        assert (await wire.send(method, b"", headers=headers)).reason == "UNKNOWN_METHOD"
        async with wire.http.post(method.path, json={}, headers=headers) as reply:
            assert reply.status == 404


async def test_a_client_cannot_say_who_it_is_in_the_services_own_header(cast, wire):
    owner = await cast.player()
    game = (await owner.game.create_sandbox_game()).game
    claim = {"brewhouse-caller-bin": Caller(player_id=owner.player_id).SerializeToString()}
    assert (await wire.ask(GetGameRequest(game_id=game.id), headers=claim)).code == "NOT_FOUND"


async def test_the_other_services_refuse_a_call_that_skips_the_gateway(stack):
    for service, path in [
        (stack.engines[0], "/brewhouse.internal.v1.EngineService/CheckSettings"),
        (stack.matchmakers[0], METHODS["RatingService/ListLeaderboard"].path),
    ]:
        options = [("grpc.enable_http_proxy", 0)]
        async with grpc.aio.insecure_channel(service.grpc_address, options) as channel:
            call = channel.unary_unary(path)(b"")
            assert await call.code() == grpc.StatusCode.UNAUTHENTICATED
