"""sdk/openapi.json tells the truth about the JSON that a gateway takes and gives."""

import json
import random
import re
from pathlib import Path

import openapi_spec_validator
import pytest
from google.protobuf.json_format import MessageToDict
from jsonschema import Draft202012Validator, ValidationError

from brewhouse.client import Credential
from brewhouse.methods import public_methods
from tests.gateway.access_table import NEEDS
from tests.gateway.stage import token
from tests.gateway.wire import METHODS
from tests.gateway.world import new_world

TEXT = (Path(__file__).parents[3] / "sdk/openapi.json").read_text("utf-8")
UNARY = {name: method for name, method in METHODS.items() if not method.server_streaming}

# The document lets later releases add fields. Today's server must send none that it lacks.
STRICT = json.loads(TEXT)
for schema in STRICT["components"]["schemas"].values():
    schema["additionalProperties"] = False


def check(value, part):
    schema = part["content"]["application/json"]["schema"]
    Draft202012Validator({**schema, "components": STRICT["components"]}).validate(value)


async def post(wire, name, request, bearer=""):
    """The reply or the error, once it and its request have been checked against the document."""
    path = METHODS[name].path
    operation = STRICT["paths"][path]["post"]
    check(request, operation["requestBody"])
    headers = {"authorization": f"Bearer {bearer}"} if bearer else {}
    async with wire.http.post(path, json=request, headers=headers) as reply:
        body = await reply.json()
    failure = STRICT["components"]["responses"]["Failure"]
    check(body, operation["responses"].get(str(reply.status), failure))
    return body


def reason(body):
    return body["details"][0]["debug"]["reason"] if "details" in body else None


def test_a_validator_accepts_it_and_it_names_every_method():
    document = json.loads(TEXT)
    openapi_spec_validator.validate(document)
    streams = re.findall("^- `(/.+?)`", document["info"]["description"], re.MULTILINE)
    assert set(document["paths"]) == {method.path for method in UNARY.values()}
    assert {*document["paths"], *streams} == {method.path for method in public_methods()}


@pytest.mark.parametrize(
    "request_",
    [
        {"action": {"endTurn": {}}, "actionIndex": 0},
        {"action": {"endTurn": {}, "decline": {}}},
        {"expectedVersion": -1},
    ],
)
async def test_it_refuses_what_the_gateway_refuses(wire, cast, request_):
    method = METHODS["GameService/SubmitAction"]
    with pytest.raises(ValidationError):
        check(request_, STRICT["paths"][method.path]["post"]["requestBody"])
    answer = await wire.send(method, json.dumps(request_), token(await cast.player()), "json")
    assert answer.reason == "BAD_REQUEST"


async def test_every_read_of_a_busy_server_conforms(wire, cast):
    world, answered = await new_world(cast), 0
    bearers = {"admin": token(world.admin), "app": world.app_key}
    reads = [name for name in UNARY if re.search("/(Batch|Export|Get|Inspect|List)", name)]
    for name in reads:
        kind = METHODS[name].request_type
        ids = {key: world.ids[key] for key in kind.DESCRIPTOR.fields_by_name if key in world.ids}
        bearer = bearers.get(NEEDS[name]) or token(world.owner)
        answered += not reason(await post(wire, name, MessageToDict(kind(**ids)), bearer))
    assert answered > len(reads) * 3 / 4


async def test_a_game_played_in_json_conforms(wire, cast):
    guest, chance = await post(wire, "PlayerService/CreateGuest", {}), random.Random(1)

    async def call(name, **request):
        body = await post(wire, f"GameService/{name}", request, guest["accessToken"])
        assert not reason(body)
        return body

    game_id = (await call("CreateSandboxGame", requestId="one", seed="c2VlZA=="))["game"]["id"]
    named = {"gameId": game_id, "includeText": True}
    joined = await call("JoinGame", **named, entropy="A" * 24)
    await call("GetRuleset", hash=joined["game"]["rulesetHash"], includeContent=True)
    player = cast.client(credential=Credential(guest["accessToken"]))
    async with player.play(game_id) as session:
        for turn in range(4):
            view = MessageToDict(await session.next_turn())
            draft = {**named, "expectedVersion": view["version"], "expectedHash": view["hash"]}
            draft["actions"] = [chance.choice(view["legalActions"])]
            await call("PreviewActions", **draft)
            await call("SubmitActions", **draft, requestId=str(turn))
            await session.wait_until(lambda view=view: session.game.version > view["version"])
    await player.play_out(game_id, lambda game: chance.choice(game.legal_actions))
    await call("ListEntries", **named, includePayload=True)
    assert (await call("GetGame", **named))["game"]["result"]


async def test_a_call_needs_a_sign_in_just_when_the_document_says_so(wire):
    for name, method in UNARY.items():
        optional = {} in STRICT["paths"][method.path]["post"]["security"]
        assert (reason(await post(wire, name, {})) != "TOKEN_MISSING") == optional, name


async def test_an_error_with_a_delay_conforms(cast, extra_gateway):
    gateway = await extra_gateway(rate_limits=True, player_calls_per_minute=1)
    bearer = token(await cast.player())
    bodies = [await post(gateway.wire, "PlayerService/GetAccount", {}, bearer) for _ in range(2)]
    assert "retryDelay" in bodies[-1]["details"][1]["debug"]
