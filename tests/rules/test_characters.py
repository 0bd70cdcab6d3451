"""Rule 8: Characters."""

import pytest

from brewhouse.rules import Character, ChoiceKind, Ingredients, Manner, controller, events
from brewhouse.rules.actions import Brew, Claim, Decline, Train
from tests.rules.position import BERRY, FALL, FIRE, LEAF, SPRING, STONE, WATER, WIND, Position


def test_8_1_the_tamer_pays_a_berry_to_train_instead_of_gathering():
    position = Position(character=Character.TAMER)
    position.own("j")
    position.stock(berry=1)
    position.place(WATER, position.space(SPRING, 0), BERRY)
    assert (position.me.ingredients, position.asked) == (Ingredients(), ChoiceKind.TRAIN)


def test_8_1_only_where_an_ingredient_space_would_give_its_reward():
    position = Position(character=Character.TAMER)
    position.pool(LEAF, FIRE)
    position.stock(berry=2)
    position.put(STONE, covered := position.space(SPRING, 1), seat=1)
    assert (
        position.prices(LEAF, position.space(SPRING, 0))
        == position.prices(FIRE, covered)
        == {None, BERRY}
    )
    assert (
        position.prices(LEAF, position.space(SPRING, 3))
        == position.prices(LEAF, position.village(0))
        == {None}
    )
    position.place(LEAF, position.space(SPRING, 2), BERRY)
    assert (position.happened(events.DiePlaced)[0].manner, position.asked) == (Manner.FORCED, None)


def test_8_1_tamed_wind_still_sends_the_die_back():
    position = Position(character=Character.TAMER)
    position.pool(WIND)
    position.stock(berry=1)
    die = position.put(LEAF, position.space(SPRING, 0))
    position.place(WIND, position.space(SPRING, 0), BERRY)
    assert (position.me.pool, position.asked) == ((die,), ChoiceKind.TRAIN)


@pytest.mark.parametrize(("owned", "asked"), [("acno", None), ("acnoq", ChoiceKind.RELEASE)])
def test_8_1_the_tamer_keeps_one_more_creature(owned, asked):
    position = Position(character=Character.TAMER)
    position.own(*owned)
    position.place(LEAF, position.village(1))
    position.do(position.legal(Train)[0])
    assert position.asked is asked


def test_8_2_the_alchemists_first_berry_pays_for_up_to_two():
    position = Position(character=Character.ALCHEMIST)
    position.stock(herb=1, berry=3)
    assert {action.payment for action in position.legal(Brew)} == {
        Ingredients(herb=1, berry=1),
        Ingredients(herb=1, berry=2),
        Ingredients(berry=2),
        Ingredients(berry=3),
    }


def test_8_2_without_a_berry_the_alchemist_pays_in_full():
    position = Position(character=Character.ALCHEMIST)
    position.stock(herb=2)
    assert position.legal(Brew) == []


def warden_facing(*rivals, berries=2, own=1):
    position = Position(character=Character.WARDEN)
    position.stock(berry=berries)
    for index, (face, seat) in enumerate([(LEAF, 0)] * own + [(face, 1) for face in rivals]):
        position.put(face, position.space(SPRING, index), seat)
    return position


@pytest.mark.parametrize("rivals", [[LEAF], [FIRE], [LEAF, FIRE]], ids=str)
def test_8_3_the_warden_buys_a_tied_forest(rivals):
    position = warden_facing(*rivals)
    position.end_round()
    assert position.legal() == [Claim(SPRING), Decline()]
    position.do(Claim(SPRING))
    assert (position.me.forests, position.me.ingredients) == ((SPRING,), Ingredients())


@pytest.mark.parametrize(
    "case",
    [
        {"rivals": [LEAF], "berries": 1},
        {"rivals": [FIRE, WATER]},
        {"rivals": [LEAF, LEAF]},
        {"rivals": [LEAF, FIRE], "own": 0},
    ],
    ids=["too poor", "more Element dice", "controlled", "no die"],
)
def test_8_3_and_no_other(case):
    numbers = {name: value for name, value in case.items() if name != "rivals"}
    position = warden_facing(*case["rivals"], **numbers)
    position.end_round()
    assert (position.state.round, position.me.forests) == (2, ())


def test_8_3_once_a_round():
    position = warden_facing(LEAF, berries=4)
    position.put(LEAF, position.space(FALL, 0))
    position.put(LEAF, position.space(FALL, 1), seat=1)
    position.end_round()
    position.do(Claim(FALL))
    assert (position.state.round, position.me.forests) == (2, (FALL,))


def test_8_4_the_climber_pays_a_berry_to_go_on_top_for_no_reward():
    position = Position(character=Character.CLIMBER)
    position.own("f")
    position.put(FIRE, space := position.space(SPRING, 1), seat=1)
    position.put(LEAF, position.village_for(LEAF), seat=1)
    assert position.prices(LEAF, space) == set()
    position.stock(shroom=1, berry=1)
    assert position.prices(LEAF, space) == {BERRY}
    assert (
        position.prices(WATER, space) == position.prices(LEAF, position.village_for(LEAF)) == set()
    )
    position.place(LEAF, space, BERRY)
    assert (controller(position.state, SPRING), position.me.ingredients) == (
        0,
        Ingredients(shroom=1),
    )
    assert position.asked is ChoiceKind.SCORCH
