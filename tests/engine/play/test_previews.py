import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from brewhouse import rules, text, wire
from brewhouse.game.clocks import EntryTime
from brewhouse.game.referee import Referee, open_game
from brewhouse.record import verify
from brewhouse.v1 import game_pb2, log_pb2
from brewhouse.v1.actions_pb2 import Action
from brewhouse_engine.games.views import Views
from brewhouse_engine.play.previews import preview
from brewhouse_engine.storage import keys
from brewhouse_server.reasons import ApiError
from tests.rules.games import SETTINGS, Dice, choose
from tests.support.engines import ANN, BOB, PLAYERS, STRANGER, refused

AT = EntryTime(1)


class CountingReferee(Referee):
    draws = 0

    def draw(self, label, sides):
        self.draws += 1
        return super().draw(label, sides)


def dealt(seed):
    name, seats, characters = SETTINGS[seed % len(SETTINGS)]
    occupants = [{"player_id": player} for player in PLAYERS[:seats]]
    create = log_pb2.Create(
        occupants=occupants,
        settings={"characters": characters, "time_control": {"untimed": {}}},
        join_deadline_time_ms=9,
    )
    game, _ = open_game(create, rules.builtin_rulesets()[name], AT.time_ms)
    referee = CountingReferee(game, b"%d" % seed)
    for seat in range(seats):
        referee.join(seat, bytes(16), b"", AT)
    return referee


def previewed(game, draft, with_text=False):
    reply = preview(game, game.seat_to_act, draft, AT, with_text)
    return game_pb2.PreviewActionsResponse.FromString(reply)


def as_seen(game, seat):
    view = game_pb2.Game.FromString(Views(game, AT).whole(seat, with_text=False))
    return view.board, view.hands, view.legal_actions


def known_totals(state, viewer):
    scores = enumerate(rules.scores(state))
    return [score.total - (seat != viewer) * score.potions for seat, score in scores]


@settings(max_examples=12)
@given(st.integers(0, 1 << 20))
def test_a_preview_equals_what_then_happens(seed):
    referee, chance = dealt(seed), random.Random(seed)
    game = referee.game
    while not game.result:
        start, seat, draft, made = game.copy(), game.seat_to_act, [], []
        shown = previewed(start, draft)
        while not shown.final:
            assert as_seen(game, seat) == (
                shown.game.board,
                shown.game.hands,
                shown.game.legal_actions,
            )
            draft.append(action := choose(game.legal_actions(), chance))
            announced = game.legal_actions().index(action) in shown.final_indexes
            shown, before, draws = previewed(start, draft), game.state.copy(), referee.draws
            made += log_pb2.EntryContent.FromString(referee.act(seat, action, AT)).events

            effect, state, drew = shown.effects[-1], game.state, referee.draws > draws
            passed = (state.to_act, state.turn, state.turn_seat) != (
                seat,
                before.turn,
                before.turn_seat,
            )
            assert announced == shown.final == (drew or passed)
            assert effect.draws == drew
            if drew:
                rest = iter(made)
                assert all(event in rest for event in shown.events)
                continue
            assert (list(shown.events), effect.passes) == (made, passed)
            totals = known_totals(before, seat)
            for change in effect.scores:
                assert totals[change.seat] == change.before
                totals[change.seat] = change.after
            assert totals == known_totals(state, seat)
            assert {
                change.forest: change.after if change.HasField("after") else None
                for change in effect.forests
            } == {
                forest: rules.controller(state, forest)
                for forest in state.row
                if rules.controller(state, forest) != rules.controller(before, forest)
            }


@settings(max_examples=6)
@given(st.integers(0, 1 << 20))
def test_no_preview_depends_on_what_another_seat_holds(seed):
    referee, chance, differed = dealt(seed), random.Random(seed), 0
    game = referee.game
    while not game.result:
        action, seat = choose(game.legal_actions(), chance), game.seat_to_act
        other = rules.guess_hidden(game.state.seen_by(seat), Dice(game.version))
        if other != game.state:
            differed += 1
            assert previewed(game.with_state(other), [action]) == previewed(game, [action])
        referee.act(seat, action, AT)
    assert differed


async def ask_preview(node, game, player, actions=(), **fields):
    request = game_pb2.PreviewActionsRequest(
        game_id=game.id, expected_version=game.version, actions=actions, **fields
    )
    return await node.ask(request, player)


async def submit(node, game, player, actions, request_id="draft"):
    request = game_pb2.SubmitActionsRequest(
        game_id=game.id, expected_version=game.version, actions=actions, request_id=request_id
    )
    return await node.ask(request, player)


async def long_draft(node, game_id):
    """Plays on until a turn can have two actions before a final one."""
    for _ in range(100):
        player, game = await node.turn(game_id)
        draft, shown = [], await ask_preview(node, game, player)
        while not shown.final:
            legal = list(enumerate(shown.game.legal_actions))
            draft.append(min(legal, key=lambda each: each[0] in shown.final_indexes)[1])
            shown = await ask_preview(node, game, player, draft)
        if len(draft) > 2:
            return player, game, draft
        await submit(node, game, player, draft, f"before {game.version}")
    pytest.fail("No turn was long enough.")


async def test_a_preview_needs_no_seed_and_writes_nothing(node, start_node, redis_server):
    player, game, draft = await long_draft(node, await node.deal())
    expected = await ask_preview(node, game, player, draft, include_text=True)
    assert all(effect.lines for effect in expected.effects)

    redis_server.client.delete(keys.partition_of(game.id).seed(game.id))
    cold = await start_node()
    assert await ask_preview(cold, game, player, draft, include_text=True) == expected
    assert await node.view(game.id, player) == game


async def test_a_draft_is_written_whole_and_once_with_one_charge(node, other, clock, redis_server):
    game_id = await node.deal(settings={"time_control": {"live": {"bank_seconds": 600}}})
    player, game, draft = await long_draft(node, game_id)
    watching = await other.watch_from_now(game_id)
    clock.run(2, redis_server)
    reply = await submit(node, game, player, draft)

    first, *rest = contents = [entry.content for entry in reply.entries]
    assert [content.action for content in contents] == draft
    assert (first.charged_ms, len(first.request_digest)) == (2000, 8)
    assert {(content.charged_ms, content.request_digest) for content in rest} == {(0, b"")}
    assert [(await watching.next()).entry for _ in draft] == list(reply.entries)

    await node.play(game_id, moves=3)
    assert (await submit(other, game, player, draft)).entries == reply.entries
    for changed in (draft[:-1], draft[:1], [*draft, draft[0]]):
        with refused("REQUEST_ID_REUSED"):
            await submit(node, game, player, changed)
    await node.resign(game_id, ANN)
    assert verify(await node.export(game_id)).sound


async def test_a_draft_that_ends_the_game_is_sealed_at_its_last_entry(node):
    game_id, chance = await node.deal(), random.Random(1)
    while (turn := await node.turn(game_id))[0]:
        (player, game), draft = turn, []
        while not (shown := await ask_preview(node, game, player, draft)).final:
            draft.append(chance.choice(shown.game.legal_actions))
        await submit(node, game, player, draft, str(game.version))
    assert verify(await node.export(game_id)).sound


@pytest.mark.parametrize("send", [ask_preview, submit])
async def test_a_fault_in_a_draft_is_named_by_position_and_nothing_is_written(node, send):
    player, game, draft = await long_draft(node, await node.deal())
    illegal = wire.encode_action(rules.actions.Claim(1))
    for reason, position, actions in [
        ("ILLEGAL_ACTION", 2, [*draft[:2], illegal]),
        ("MALFORMED_ACTION", 1, [draft[0], Action()]),
        ("FINAL_ACTION_NOT_LAST", len(draft) - 1, [*draft, draft[0]]),
    ]:
        with pytest.raises(ApiError) as caught:
            await send(node, game, player, actions)
        error = caught.value
        assert (error.reason, error.metadata) == (reason, {"action_index": str(position)})
        assert f"actions[{position}]" in error.message

    stale = game_pb2.Game(id=game.id, version=game.version - 1)
    for reason, view, caller, actions in [
        ("BAD_REQUEST", game, player, draft[:1] * 33),
        ("STALE_VERSION", stale, player, draft),
        ("NOT_YOUR_TURN", game, ANN if player == BOB else BOB, draft),
        ("NOT_SEATED", game, STRANGER, draft),
    ]:
        with refused(reason):
            await send(node, view, caller, actions)
    assert await node.view(game.id, player) == game


async def test_only_a_finished_game_is_shown_from_another_seat_or_with_open_hands(node):
    game_id = await node.deal()
    await node.play(game_id, moves=60)
    player, then = await node.turn(game_id)
    for unveiling in ({"as_seat": 0}, {"open_hands": True}):
        with refused("GAME_NOT_OVER"):
            await node.view(game_id, player, **unveiling)

    await node.resign(game_id, ANN)
    assert await node.view(game_id, at_version=then.version, as_seat=then.your_seat) == then
    opened = await node.view(game_id, at_version=then.version, open_hands=True)
    assert [hand.seat for hand in opened.hands] == [0, 1]
    assert then.hands[0] in opened.hands
    with refused("BAD_REQUEST"):
        await node.view(game_id, as_seat=2)
    assert all(entry.lines for entry in await node.entries(game_id, include_text=True))


async def test_a_position_is_labelled_once_however_often_it_is_read(node, monkeypatch):
    labelled, label = [], text.action_label
    monkeypatch.setattr(text, "action_label", lambda *both: labelled.append(1) or label(*both))
    player, game, draft = await long_draft(node, await node.deal())
    first = await node.view(game.id, player, include_text=True)
    assert await node.view(game.id, player, include_text=True) == first
    assert len(labelled) == len(first.action_labels) == len(game.legal_actions)

    tried = (await ask_preview(node, game, player, draft[:1], include_text=True)).game
    assert tried.action_labels != first.action_labels
    assert await node.view(game.id, player, include_text=True) == first
