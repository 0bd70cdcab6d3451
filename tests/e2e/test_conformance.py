"""The same calls get the same answers, whichever way they come."""

import asyncio
import random
from contextlib import AsyncExitStack, aclosing

import pytest

from brewhouse.client import CallError
from brewhouse.v1.actions_pb2 import Action
from brewhouse.v1.game_pb2 import PlayRequest, PlayResponse
from tests.gateway.wire import refused
from tests.support.socket_transport import SocketTransport


@pytest.fixture(params=["grpc", "connect", "socket", "socket-json"])
def protocol(request):
    return request.param


@pytest.fixture
async def ada(stack, protocol):
    async with AsyncExitStack() as exits:
        client = await exits.enter_async_context(stack.client(grpc=protocol == "grpc"))
        if protocol.startswith("socket"):
            socket = SocketTransport(stack.http_url, as_json=protocol.endswith("json"))
            client._caller.transport = await exits.enter_async_context(socket)
        await client.sign_in_as_guest("Ada")
        yield client


@pytest.fixture
async def game(ada):
    game_id = (await ada.game.create_sandbox_game(seed=b"conformance")).game.id
    async with ada.play(game_id, entropy=bytes(16)) as session:
        return await session.next_turn()


async def test_a_whole_game_of_drafts_is_streamed_as_it_is_logged(ada, game):
    chance = random.Random(1)
    async with ada.play(game.id, include_text=True) as session:
        while view := await session.next_turn():
            draft = await session.draft(view)
            while not draft.final:
                await draft.add(chance.choice(draft.game.legal_actions))
            assert len(await session.submit(draft)) == len(draft.actions)
    listed = await ada.game.list_entries(game_id=game.id, include_text=True)
    assert session.entries == list(listed.entries)
    assert len(session.game.result.standings) == 2

    rest = ada.game.watch_game(game_id=game.id, after_version=10, include_text=True)
    assert [message.entry async for message in rest] == session.entries[10:]


async def test_a_repeat_gets_the_first_answer(ada, game):
    move = {"game_id": game.id, "expected_version": game.version, "request_id": "once"}
    replies = await asyncio.gather(
        *(ada.game.submit_actions(**move, actions=game.legal_actions[:1]) for _ in range(5))
    )
    assert len({reply.entries[0].hash for reply in replies}) == 1


async def test_an_error_has_its_code_reason_and_metadata(ada, game):
    with pytest.raises(CallError) as caught:
        await ada.game.preview_actions(
            game_id=game.id, expected_version=game.version, actions=[Action(end_turn={})]
        )
    error = caught.value
    assert (error.code.name, error.reason) == ("INVALID_ARGUMENT", "ILLEGAL_ACTION")
    assert error.metadata == {"action_index": "0"}
    with refused("AHEAD_OF_LOG"):
        await anext(ada.game.watch_game(game_id=game.id, after_version=999))
    with refused("REQUEST_TOO_LARGE"):
        await ada.game.get_game(game_id="x" * 70_000)
    with refused("ROLE_REQUIRED"):
        await ada.admin.list_reports()


async def test_signing_out_ends_a_stream(ada, game):
    async with aclosing(ada.game.watch_game(game_id=game.id, after_version=game.version)) as stream:
        await anext(stream)
        await ada.player.sign_out()
        with refused("REFRESH_TOKEN_INVALID"):
            await anext(stream)


@pytest.mark.parametrize("protocol", ["grpc", "socket", "socket-json"])
async def test_play_answers_a_refused_action_and_then_a_good_one(ada, game):
    requests = asyncio.Queue()
    for request in (
        PlayRequest(game_id=game.id, after_version=game.version),
        PlayRequest(expected_version=1, request_id="stale", action_index=0),
        PlayRequest(expected_version=game.version, request_id="good", action_index=0),
    ):
        requests.put_nowait(request.SerializeToString())
    path, token = "/brewhouse.v1.GameService/Play", ada.credential.access_token
    async with aclosing(ada._caller.transport.duplex(path, requests, token)) as replies:
        view, stale, good = [PlayResponse.FromString(await anext(replies)) for _ in range(3)]
    assert view.game.hash == game.hash
    assert (stale.refusal.request_id, stale.refusal.status.reason) == ("stale", "STALE_VERSION")
    assert good.entry.content.action == game.legal_actions[0]
