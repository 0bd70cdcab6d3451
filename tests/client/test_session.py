import random

import pytest

from brewhouse.client import CallError
from brewhouse.client import draft as draft_module
from brewhouse.v1.actions_pb2 import Action
from brewhouse.v1.game_pb2 import Game

pytestmark = pytest.mark.parametrize("grpc", [False, True], ids=["http", "grpc"])


@pytest.fixture
async def ada(new_guest, grpc):
    return await new_guest(grpc=grpc)


@pytest.fixture
async def game_id(ada):
    return (await ada.game.create_sandbox_game(seed=b"session")).game.id


async def test_merged_views_are_those_that_the_server_gives_whole(ada, game_id):
    chance = random.Random(1)
    async with ada.play(game_id, entropy=bytes(16), include_text=True) as session:
        while game := await session.next_turn():
            whole = (await ada.game.get_game(game_id=game_id, include_text=True)).game
            whole.server_time_ms = game.server_time_ms
            assert game == whole
            entry = await session.act(game, chance.choice(game.legal_actions))
            assert entry.version == game.version + 1

    pages = ada.game.list_entries.pages(game_id=game_id, page_size=40, include_text=True)
    assert session.entries == [entry async for page in pages for entry in page.entries]
    joining, latest = session.receipts
    assert session.entries[joining.version - 1].content.join.entropy == bytes(16)
    assert (latest.version, latest.hash) == (session.game.version, session.entries[-1].hash)


async def test_an_illegal_action_raises_and_a_stale_one_is_asked_again(ada, game_id):
    async with ada.play(game_id) as session:
        game = await session.next_turn()
        with pytest.raises(CallError) as refusal:
            await session.act(game, Action(end_turn={}))
        assert refusal.value.reason
        assert await session.act(game, 0) is not None
        assert await session.act(game, 0) is None
        assert session.game.version > game.version


async def test_a_seat_can_be_taken_again_even_after_the_end(ada, game_id):
    async with ada.play(game_id) as first:
        await first.resign()
    async with ada.play(game_id) as second:
        assert await second.next_turn() is None
    assert (len(first.entropy), second.entropy) == (32, b"")
    assert len(second.entries) == first.game.version


async def test_a_log_that_is_shorter_than_remembered_is_followed_from_its_start(ada, game_id):
    last = (await ada.game.resign_game(game_id=game_id)).game
    restart, *updates = [update async for update in ada.follow(game_id, after_version=50)]
    assert restart.restarted
    assert [update.entry.version for update in updates] == list(range(1, last.version + 1))
    assert updates[-1].game.result == last.result


async def test_a_receipt_is_kept_though_the_view_is_ahead_of_the_log(ada, game_id):
    async with ada.play(game_id) as session:
        version = (await session.next_turn()).version
        await session.wait_until(lambda: len(session.entries) == version)
        session.game = Game(id=game_id, version=version + 5)
        assert (await session.keep_receipt()).version == version


async def test_a_draft_steps_back_and_forth_and_is_sent_as_it_stands(ada, game_id):
    async with ada.play(game_id, entropy=bytes(16)) as session:
        draft = await session.draft(game := await session.next_turn())
        assert not draft.undo()
        await draft.add(min({*range(len(game.legal_actions))} - {*draft.preview.final_indexes}))
        tried = draft.game
        assert tried.board != game.board
        assert (draft.undo(), draft.game.board, draft.actions) == (True, game.board, [])
        assert (draft.redo(), draft.redo(), draft.game) == (True, False, tried)
        while not draft.final:
            await draft.add(0)
        assert session.game.version == game.version

        entries = await session.submit(draft)
        assert [entry.content.action for entry in entries] == draft.actions
        assert await session.submit(draft) == entries
        assert draft.undo()
        assert await session.submit(draft) is None


async def test_a_drafts_clock_runs_on_through_an_undo(ada, game_id, monkeypatch):
    now = [0.0]
    monkeypatch.setattr(draft_module, "monotonic", lambda: now[0])
    async with ada.play(game_id, entropy=bytes(16)) as session:
        draft = await session.draft(await session.next_turn())
        await draft.add(0)
        before = draft.seconds_left
        now[0] += 5
        draft.undo()
        assert draft.seconds_left == pytest.approx(before - 5)
