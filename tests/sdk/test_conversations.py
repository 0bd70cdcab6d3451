"""The Python client passes sdk/conversations, whose README has the format."""

import asyncio
import copy
import json
from itertools import pairwise
from pathlib import Path
from unittest import mock

import pytest
from google.protobuf.json_format import MessageToDict, ParseDict
from grpc import StatusCode

from brewhouse.client import CallError, Client, Credential, GameSession, updates
from brewhouse.client.errors import code_numbered
from brewhouse.client.fairness.seat import CheckedSeat
from brewhouse.client.updates import GameStream
from brewhouse.methods import public_methods
from brewhouse.v1.actions_pb2 import Action
from brewhouse.v1.game_pb2 import PlayRequest

FILES = sorted((Path(__file__).parents[2] / "sdk/conversations").glob("*.json"))
METHODS = {method.path: method for method in public_methods()}
OPENING = {"GetGame": ["game"], "JoinGame": ["game", "receipt"]}


class ScriptedServer:
    """A transport that says only what it is told to."""

    def __init__(self, start):
        self.new_calls = asyncio.Queue()
        self.replies = {}
        self._start = start
        self._calls = {}
        self._request_ids = set()

    async def unary(self, path, request, token):
        if parts := OPENING.get(path.rpartition("/")[2]):
            reply = {part: self._start[part] for part in parts}
            return ParseDict(reply, METHODS[path].response_type()).SerializeToString()
        [reply] = [reply async for reply in self.stream(path, request, token)]
        return reply

    async def stream(self, path, request, token):
        frames, frame = asyncio.Queue(), {}
        self.new_calls.put_nowait((path, request, token, frames))
        while not frame.get("end"):
            frame = await frames.get()
            if error := frame.get("error"):
                raise CallError(code_numbered(error["code"]), error["message"], error["reason"])
            if "message" in frame:
                yield ParseDict(frame["message"], METHODS[path].response_type()).SerializeToString()

    async def expect(self, frame):
        path, request, token, self._calls[frame["id"]] = await self.new_calls.get()
        assert (path, token) == (frame["method"], frame["authorization"].removeprefix("Bearer "))
        kind = METHODS[path].request_type
        sent, recorded = kind.FromString(request), ParseDict(frame["message"], kind())
        if "requestId" in frame["message"]:
            self._request_ids.add((sent.request_id, recorded.request_id))
            assert all(len({*ids}) == len(ids) for ids in zip(*self._request_ids, strict=True))
            sent.request_id = recorded.request_id
        assert sent == recorded

    def deliver(self, frame):
        self.replies[frame["id"]] = frame.get("message")
        self._calls[frame["id"]].put_nowait(frame)

    def cut(self, call):
        lost = {"code": StatusCode.UNAVAILABLE.value[0], "message": "No answer.", "reason": ""}
        self.deliver({"id": call, "error": lost})


class Player:
    def __init__(self, session):
        self.session = session

    async def do(self, step):
        session, action = self.session, ParseDict(step.get("action", {}), Action())
        match step["player"]:
            case "act":
                assert await session.act(session.game, action)
            case "draft":
                self.draft = await session.draft(session.game)
            case "add":
                await self.draft.add(action)
            case "undo":
                assert self.draft.undo()
            case "submit":
                assert await session.submit(self.draft)


def unchecked_seat():
    """The conversations are about merging and resuming, and have no payloads to check."""
    seat = mock.create_autospec(CheckedSeat, instance=True)
    seat.is_taken, seat.alarm = True, None
    return seat


async def settle():
    """Nothing here waits for a socket, so a few turns of the loop finish all that can be done."""
    for _ in range(10):
        await asyncio.sleep(0)


def held(session):
    view = MessageToDict(session.game)
    view.pop("serverTimeMs", None)
    return view if session.game.version else None


async def replay(file):
    conversation = json.loads(file.read_text("utf-8"))
    assert conversation["formatVersion"] == 1
    start, view, doing = conversation["start"], None, []
    credential = Credential(start["accessToken"], start["refreshToken"])
    client = Client("http://127.0.0.1", credential=credential)
    await client.close()
    client._caller.transport = server = ScriptedServer(start)
    options = PlayRequest(
        game_id=start["game"]["id"], include_text=start["includeText"], changes_only=True
    )
    stream = GameStream(client._caller, copy.copy(options))
    async with GameSession(client, stream, options, unchecked_seat()) as session:
        player = Player(session)
        for number, step in enumerate(conversation["steps"]):
            match step:
                case {"player": _}:
                    doing.append(asyncio.create_task(player.do(step)))
                case {"client": frame}:
                    await server.expect(frame)
                case {"server": frame}:
                    server.deliver(frame)
                case {"cut": call}:
                    server.cut(call)
            await settle()
            view = step.get("view", view)
            assert held(session) == view, f"after step {number}"
            if "draft" in step:
                assert MessageToDict(player.draft.game) == server.replies[step["draft"]]["game"]
        await asyncio.gather(*doing)
    assert server.new_calls.empty()


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
async def test_the_python_client_passes(file):
    await replay(file)


def believe_any_view(session, game):
    session.game = game


@pytest.mark.parametrize(
    ("name", "fault"),
    [
        ("merging", (updates, "_REPLACED_FIELDS", ("hands", "clocks", "legal_actions", "prompt"))),
        ("merging", (updates, "merge_board", lambda board, part: board.MergeFrom(part))),
        ("racing-reply", (GameSession, "_see", believe_any_view)),
    ],
)
async def test_a_client_with_a_fault_does_not(name, fault, monkeypatch):
    monkeypatch.setattr(*fault)
    with pytest.raises(AssertionError, match="after step"):
        await replay(FILES[0].with_stem(name))


def test_the_recording_of_merging_has_a_partial_view_that_empties_the_legal_actions():
    steps = json.loads(FILES[0].with_stem("merging").read_text("utf-8"))["steps"]
    assert any(
        "legalActions" in before["view"]
        and "legalActions" not in after["view"]
        and after["server"]["message"]["game"].get("partial")
        for before, after in pairwise(step for step in steps if "view" in step)
    )
