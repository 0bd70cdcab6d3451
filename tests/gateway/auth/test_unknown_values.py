"""What the server doesn't understand is refused by name, and never taken for a default."""

import json

import pytest

from brewhouse.v1.game_setup_pb2 import GameSettings
from brewhouse.v1.player_pb2 import ROLE_ADMIN
from brewhouse.v1.table_pb2 import CreateTableRequest
from tests.gateway.access_table import NEEDS
from tests.gateway.stage import token
from tests.gateway.wire import METHODS

FIELD_999 = b"\xb8\x3e\x01"
CREATE_TABLE, CREATE_TOURNAMENT = "TableService/CreateTable", "TournamentService/CreateTournament"


@pytest.fixture
async def admin(cast):
    return await cast.player(role=ROLE_ADMIN)


@pytest.mark.parametrize(
    ("method", "fields", "named"),
    [
        (CREATE_TABLE, {"private": True}, '"private"'),
        (CREATE_TABLE, {"settings": {"privat": True}}, '"privat"'),
        (CREATE_TOURNAMENT, {"name": "Cup", "settings": {"format": "KNOCKOUT"}}, "KNOCKOUT"),
        (CREATE_TOURNAMENT, {"name": "Cup", "settings": {"format": 99}}, "`settings.format`"),
        (
            CREATE_TOURNAMENT,
            {"name": "Cup", "settings": {"game": {"timeControl": {"live": {"bank": 60}}}}},
            '"bank"',
        ),
        ("TableService/CreateBotGame", {"opponents": ["BOT_LEVEL_RANDOM", "EASY"]}, "EASY"),
        ("TableService/CreateBotGame", {"opponents": [1, 99]}, "`opponents`"),
    ],
)
async def test_an_unknown_name_or_number_in_json_is_named(wire, admin, method, fields, named):
    request = json.dumps({"requestId": "once", **fields}).encode()
    answer = await wire.send(METHODS[method], request, token(admin), "json")
    assert answer.code == "INVALID_ARGUMENT"
    assert named in answer.body.decode()


async def test_every_json_route_refuses_an_unknown_field(wire, admin):
    app_key = (await admin.app.register_app(display_name="App")).secret_key
    for name, method in METHODS.items():
        if not method.client_streaming:
            credential = app_key if NEEDS[name] == "app" else token(admin)
            answer = await wire.send(method, b'{"surplus": 1}', credential, "json")
            assert (answer.code, b"surplus" in answer.body) == ("INVALID_ARGUMENT", True), name


@pytest.mark.parametrize("protocol", ["grpc", "grpc-web"])
async def test_a_newer_client_may_add_to_a_request_but_not_to_its_settings(wire, admin, protocol):
    newer = CreateTableRequest(request_id="once", settings={"private": True})
    newer.MergeFromString(FIELD_999)
    assert (await wire.ask(newer, token(admin), protocol)).code == "OK"

    newer = CreateTableRequest(request_id="twice", settings=GameSettings.FromString(FIELD_999))
    answer = await wire.ask(newer, token(admin), protocol)
    assert (answer.code, answer.body) == ("INVALID_ARGUMENT", b"`settings` has no field 999.")
