import json
from itertools import count

import pytest

from brewhouse import wire
from brewhouse.bots import analysis
from brewhouse.bots.review import NoReviewError, review_game
from brewhouse.record import read_records
from brewhouse.record.verifier import ruleset_of
from brewhouse.rules import Face, actions, builtin_rulesets, ruleset_from_content
from brewhouse.v1.log_pb2 import ACTOR_STAND_IN
from tests.game.games import ScriptedGame
from tests.rules.position import content_of
from tests.support.tools import ROOT


def duel(faces, rounds, seed):
    """A die each a round, for one rich Forest with these spaces. Nothing else scores."""
    document = json.loads(builtin_rulesets()["standard"].content)
    document["numbers"] |= {"rounds": rounds, "row_sizes": [1, 1, 1], "starting_berries": 0}
    document["numbers"] |= {"forage_dice": 1, "element_dice": 0, "tiebreak": "none"}
    idle = [{"takes": "any", "clears_elements": True}] * 2
    document["village"] = {"day": idle, "night": idle}
    forest = {"seasons": ["spring"], "points": 20, "min_players": 2}
    forest["spaces"] = [[face, "herb"] for face in faces * 2]
    document["forests"] = [forest | {"name": f"Forest {number}"} for number in range(rounds)]
    cards = ruleset_from_content(content_of(document))
    return ScriptedGame(cards=cards, seed=bytes([seed]) * 32).deal()


def take_turn(script, in_forest):
    """Returns the version of the placement."""
    game, spaces = script.game, script.ruleset.spaces
    seat, turn = game.seat_to_act, game.state.turn
    places = (one for one in script.options() if isinstance(one, actions.Place))
    place = next(one for one in places if bool(spaces[one.space].forest) == in_forest)
    version = script.do("act", seat, place).version
    if not game.result and game.state.turn == turn:
        script.do("act", seat, actions.EndTurn())
    return version


def have_leaves(script):
    state = script.game.state
    return [state.faces[holdings.pool[0]] is Face.LEAF for holdings in state.seats]


async def review_of(script):
    return await review_game(script.ruleset, script.payloads)


async def test_a_planted_blunder_is_the_first_mistake():
    script = duel(["leaf", "stone", "branch"], rounds=1, seed=0)
    take_turn(script, in_forest=True)
    seat, blunder = script.game.seat_to_act, take_turn(script, in_forest=False)

    review = await review_of(script)

    first = review.mistakes[0]
    assert (first.version, first.seat) == (blunder, seat)
    assert first.action == script.contents()[blunder - 1].action
    assert script.ruleset.spaces[wire.decode_action(first.better_action).space].forest
    assert first.cost == pytest.approx(0.5, abs=0.1)
    assert review.swings[seat].choice < 0


async def test_a_game_decided_by_a_roll_is_put_down_to_luck():
    # Neither can reach the first Forest, and only seat 0 the second.
    for seed in count():
        if any(have_leaves(script := duel(["leaf"], rounds=2, seed=seed))):
            continue
        take_turn(script, in_forest=False)
        take_turn(script, in_forest=False)
        if have_leaves(script) == [True, False]:
            break
    roll = script.game.version
    for _ in range(2):
        take_turn(script, in_forest=script.game.seat_to_act == 0)

    review = await review_of(script)

    assert review.steps[-1].win_chances == [1, 0]
    assert not review.mistakes
    assert max(review.steps, key=lambda step: sum(step.luck[:1])).version == roll
    assert review.swings[0].luck > 2 * abs(review.swings[0].choice)


async def test_a_seat_that_leaves_has_no_chance_and_its_stand_in_makes_no_mistakes(monkeypatch):
    monkeypatch.setattr(analysis, "mistake_in", lambda _, played: analysis.Mistake(played, 0.5))
    script = ScriptedGame("ppp").deal()
    leaver = script.game.seat_to_act
    left = script.do("resign", leaver).version
    script.play_until(lambda: script.game.state.round == 2).do("call_off")
    assert any(entry.actor == ACTOR_STAND_IN for entry in script.contents())

    review = await review_of(script)

    assert {step.win_chances[leaver] for step in review.steps if step.version >= left} == {0}
    assert sorted(one.seat for one in review.mistakes) == sorted([*{0, 1, 2} - {leaver}] * 5)


@pytest.mark.parametrize("name", ["eventful", "resigned", "time-called", "tabletop-4"])
async def test_a_stored_game_runs_from_the_deal_to_its_result(name, monkeypatch):
    monkeypatch.setattr(analysis, "mistake_in", lambda *_: None)
    (record,) = read_records(ROOT / f"tests/record/golden/{name}.jsonl.gz")

    review = await review_game(ruleset_of(record), [entry.payload for entry in record.entries])

    dealt = next(entry.version for entry in record.entries if entry.content.events)
    assert [step.version for step in review.steps] == list(range(dealt, len(record.entries) + 1))
    for step in review.steps:
        assert (sum(step.win_chances), sum(step.luck)) == pytest.approx((1, 0), abs=1e-9)
    for standing in record.entries[-1].content.result.standings:
        chance, swing = review.steps[-1].win_chances[standing.seat], review.swings[standing.seat]
        assert (chance > 0) == (standing.rank == 1)
        assert swing.luck + swing.choice == pytest.approx(chance - 1 / len(review.swings))


async def test_a_game_that_goes_on_or_was_never_dealt_has_no_review():
    with pytest.raises(NoReviewError, match="not finished"):
        await review_of(ScriptedGame().deal())
    (script := ScriptedGame()).do("call_off")
    with pytest.raises(NoReviewError, match="never dealt"):
        await review_of(script)
