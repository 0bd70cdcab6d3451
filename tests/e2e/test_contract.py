"""A client that knows only the fixed contract: it imports nothing of Brewhouse.

Over JSON it names the contract's fields. For protobuf, it asks the server's reflection for them.
"""

import base64
import hashlib
import json
import os
import queue
import random
import struct
import uuid
from concurrent.futures import ThreadPoolExecutor

import grpc
import httpx
import pytest
from google.protobuf.descriptor_pool import DescriptorPool
from google.protobuf.message_factory import GetMessageClass
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import (
    ProtoReflectionDescriptorDatabase,
)
from grpc_reflection.v1alpha.reflection_pb2 import ServerReflectionRequest
from grpc_reflection.v1alpha.reflection_pb2_grpc import ServerReflectionStub

from tests.support.waiting import block_until

NOT_FOUND, ABORTED = 5, 10


class Player:
    def __init__(self, http):
        self.http = http
        self.headers = {}
        guest = self.call("PlayerService/CreateGuest", display_name="Same Name")
        self.id = guest["player"]["id"]
        fresh = self.call("PlayerService/RefreshToken", refresh_token=guest["refreshToken"])
        assert fresh["refreshToken"] != guest["refreshToken"]
        self.headers = {"authorization": f"Bearer {fresh['accessToken']}"}

    def post(self, method, **fields):
        return self.http.post(f"/brewhouse.v1.{method}", json=fields, headers=self.headers)

    def call(self, method, **fields):
        reply = self.post(method, **fields)
        assert reply.status_code == 200, reply.text
        return reply.json()

    def queue(self, count):
        request = {"player_counts": [count], "request_id": str(uuid.uuid4())}
        self.ticket_id = self.call("MatchmakingService/CreateTicket", **request)["ticket"]["id"]

    def matched(self):
        ticket = self.call("MatchmakingService/GetTicket", ticket_id=self.ticket_id)["ticket"]
        return ticket.get("gameId")

    def view(self, game_id, **fields):
        return self.call("GameService/GetGame", game_id=game_id, **fields)["game"]

    def stream(self, method, content_type, request):
        """The frames of a streamed reply, as pairs of flags and bytes."""
        headers = self.headers | {"content-type": content_type}
        body = struct.pack(">BI", 0, len(request)) + request
        reply = self.http.post(f"/brewhouse.v1.{method}", content=body, headers=headers)
        assert reply.status_code == 200
        rest = reply.content
        while rest:
            flags, size = struct.unpack_from(">BI", rest)
            yield flags, rest[5 : 5 + size]
            rest = rest[5 + size :]


@pytest.fixture(scope="module")
def http(stack):
    with httpx.Client(base_url=stack.http_url, trust_env=False, timeout=60) as http:
        yield http


@pytest.fixture(scope="module")
def channel(stack):
    with grpc.insecure_channel(stack.grpc_address, [("grpc.enable_http_proxy", 0)]) as channel:
        yield channel


@pytest.fixture(scope="module")
def messages_of(channel):
    """The request and response classes of a method of GameService."""
    pool = DescriptorPool(ProtoReflectionDescriptorDatabase(channel))
    methods = pool.FindServiceByName("brewhouse.v1.GameService").methods_by_name
    return lambda name: map(GetMessageClass, (methods[name].input_type, methods[name].output_type))


def test_reflection_finds_a_method_by_its_name(channel):
    symbols = (f"brewhouse.v1.GameService.{name}" for name in ("SubmitActions", "NoSuchMethod"))
    questions = (ServerReflectionRequest(file_containing_symbol=each) for each in symbols)
    found, missing = ServerReflectionStub(channel).ServerReflectionInfo(questions)
    assert b"brewhouse/v1/game.proto" in found.file_descriptor_response.file_descriptor_proto[0]
    assert missing.error_response.error_code == NOT_FOUND


def seat(http, count):
    players = [Player(http) for _ in range(count)]
    for player in players:
        player.queue(count)
    [game_id] = {block_until(player.matched, "a match") for player in players}
    for player in players:
        joined = player.call(
            "GameService/JoinGame",
            game_id=game_id,
            entropy=base64.b64encode(os.urandom(16)).decode(),
            seed_commitment=player.view(game_id)["seedCommitment"],
        )
        assert joined["receipt"]
    return players, game_id


def play_over_json(players, game_id):
    """Gives the last view, and the entries that the replies held."""
    chance, made, turn = random.Random(len(players)), [], 0
    game = players[turn].view(game_id)
    while "result" not in game:
        if not (actions := game.get("legalActions")):
            turn = (turn + 1) % len(players)
            game = players[turn].view(game_id)
            continue
        index = chance.randrange(len(actions))
        choice = {"action": actions[index]} if len(made) % 2 else {"action_index": index}
        reply = players[turn].call(
            "GameService/SubmitAction",
            game_id=game_id,
            expected_version=game["version"],
            request_id=f"move {len(made)}",
            **choice,
        )
        assert reply["entry"]["version"] == game["version"] + 1
        made.append(reply["entry"])
        game = reply["game"]
    return game, made


def whole_log(player, game_id):
    entries, token = [], ""
    while True:
        page = player.call("GameService/ListEntries", game_id=game_id, page_token=token)
        entries += page["entries"]
        if not (token := page.get("nextPageToken")):
            return entries


@pytest.mark.parametrize("count", [2, 3, 4])
def test_a_whole_game_over_json(http, count):
    players, game_id = seat(http, count)
    game, made = play_over_json(players, game_id)

    standings = game["result"]["standings"]
    assert {standing["playerId"] for standing in standings} == {player.id for player in players}
    for standing in standings:
        ahead = [other for other in standings if other["score"] > standing["score"]]
        assert standing["rank"] == 1 + len(ahead)
    seed = base64.b64decode(game["result"]["seed"])
    assert hashlib.sha256(seed).digest() == base64.b64decode(game["seedCommitment"])

    log = whole_log(players[0], game_id)
    assert [entry["version"] for entry in log] == list(range(1, game["version"] + 1))
    assert [entry["hash"] for entry in log[-len(made) :]] == [entry["hash"] for entry in made]
    assert "result" not in players[0].view(game_id, at_version=10)
    assert players[0].call("GameService/GetReceipt", game_id=game_id, version=10)["receipt"]

    request = json.dumps({"game_id": game_id, "after_version": 10}).encode()
    frames = players[0].stream("GameService/WatchGame", "application/connect+json", request)
    *updates, end = [json.loads(frame) for _, frame in frames]
    assert [update["entry"]["hash"] for update in updates] == [entry["hash"] for entry in log[10:]]
    assert updates[-1]["game"]["result"] == game["result"]
    assert "error" not in end


def test_a_waiting_ticket_can_be_cancelled_and_a_matched_one_cannot(http):
    player = Player(http)
    player.queue(4)
    player.call("MatchmakingService/CancelTicket", ticket_id=player.ticket_id)
    assert not player.matched()

    [player, _], game_id = seat(http, 2)
    refusal = player.post("MatchmakingService/CancelTicket", ticket_id=player.ticket_id)
    assert refusal.json()["code"] == "failed_precondition"
    assert player.matched() == game_id


@pytest.fixture(scope="module")
def streamed_game(http, channel, messages_of):
    """Two players, their game, and all that each got on a Play stream until it was over."""
    request, response = messages_of("Play")
    method = channel.stream_stream(
        "/brewhouse.v1.GameService/Play", request.SerializeToString, response.FromString
    )
    players, game_id = seat(http, 2)

    def play(player):
        outgoing, got, chance = queue.Queue(), [], random.Random(2)
        outgoing.put(request(game_id=game_id, after_version=0))
        outgoing.put(request(expected_version=1, request_id="stale", action_index=0))
        for update in method(iter(outgoing.get, None), 120, list(player.headers.items())):
            got.append(update)
            if actions := update.game.legal_actions:
                move = {"expected_version": update.game.version, "request_id": str(len(got))}
                outgoing.put(request(action=chance.choice(actions), **move))
        outgoing.put(None)
        return got

    with ThreadPoolExecutor() as threads:
        return players, game_id, list(threads.map(play, players))


def test_a_whole_game_over_the_play_stream(streamed_game):
    players, game_id, streams = streamed_game
    hashes = [base64.b64decode(entry["hash"]) for entry in whole_log(players[0], game_id)]
    for updates in streams:
        assert [update.entry.hash for update in updates if update.HasField("entry")] == hashes
        assert len(updates[-1].game.result.standings) == 2
        [refusal] = [update.refusal for update in updates if update.HasField("refusal")]
        assert (refusal.request_id, refusal.status.code) == ("stale", ABORTED)


def grpc_web(player, messages_of, name, **fields):
    request, response = messages_of(name)
    body = request(**fields).SerializeToString()
    *frames, (flags, trailers) = player.stream(
        f"GameService/{name}", "application/grpc-web+proto", body
    )
    assert flags == 0x80
    assert b"grpc-status:0\r\n" in trailers.replace(b" ", b"")
    return [response.FromString(frame) for _, frame in frames]


def test_a_call_and_a_stream_over_grpc_web(streamed_game, messages_of):
    [player, _], game_id, _ = streamed_game
    [reply] = grpc_web(player, messages_of, "GetGame", game_id=game_id)
    updates = grpc_web(player, messages_of, "WatchGame", game_id=game_id, after_version=5)
    assert [update.entry.version for update in updates] == list(range(6, reply.game.version + 1))
    assert updates[-1].game.result == reply.game.result
    assert len(reply.game.result.standings) == 2
