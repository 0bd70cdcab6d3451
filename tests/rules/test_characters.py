"""Rule 8: Characters."""

import pytest

from brewhouse.rules import Character, ChoiceKind, Ingredients, Manner, controller, events
from brewhouse.rules.actions import Brew, Claim, Decline, Train
from tests.rules.table import BERRY, FALL, FIRE, LEAF, SPRING, STONE, WATER, WIND, Table


def test_8_1_the_tamer_pays_a_berry_to_train_instead_of_gathering():
    table = Table(character=Character.TAMER)
    table.own("j")
    table.stock(berry=1)
    table.place(WATER, table.space(SPRING, 0), BERRY)
    assert (table.me.ingredients, table.asked) == (Ingredients(), ChoiceKind.TRAIN)


def test_8_1_only_where_an_ingredient_space_would_give_its_reward():
    table = Table(character=Character.TAMER)
    table.pool(LEAF, FIRE)
    table.stock(berry=2)
    table.put(STONE, covered := table.space(SPRING, 1), seat=1)
    assert (
        table.prices(LEAF, table.space(SPRING, 0)) == table.prices(FIRE, covered) == {None, BERRY}
    )
    assert (
        table.prices(LEAF, table.space(SPRING, 3)) == table.prices(LEAF, table.village(0)) == {None}
    )
    table.place(LEAF, table.space(SPRING, 2), BERRY)
    assert (table.happened(events.DiePlaced)[0].manner, table.asked) == (Manner.FORCED, None)


def test_8_1_tamed_wind_still_sends_the_die_back():
    table = Table(character=Character.TAMER)
    table.pool(WIND)
    table.stock(berry=1)
    die = table.put(LEAF, table.space(SPRING, 0))
    table.place(WIND, table.space(SPRING, 0), BERRY)
    assert (table.me.pool, table.asked) == ((die,), ChoiceKind.TRAIN)


@pytest.mark.parametrize(("owned", "asked"), [("acno", None), ("acnoq", ChoiceKind.RELEASE)])
def test_8_1_the_tamer_keeps_one_more_creature(owned, asked):
    table = Table(character=Character.TAMER)
    table.own(*owned)
    table.place(LEAF, table.village(1))
    table.do(table.legal(Train)[0])
    assert table.asked is asked


def test_8_2_the_alchemists_first_berry_pays_for_up_to_two():
    table = Table(character=Character.ALCHEMIST)
    table.stock(herb=1, berry=3)
    assert {action.payment for action in table.legal(Brew)} == {
        Ingredients(herb=1, berry=1),
        Ingredients(herb=1, berry=2),
        Ingredients(berry=2),
        Ingredients(berry=3),
    }


def test_8_2_without_a_berry_the_alchemist_pays_in_full():
    table = Table(character=Character.ALCHEMIST)
    table.stock(herb=2)
    assert table.legal(Brew) == []


def warden_facing(*rivals, berries=2, own=1):
    table = Table(character=Character.WARDEN)
    table.stock(berry=berries)
    for index, (face, seat) in enumerate([(LEAF, 0)] * own + [(face, 1) for face in rivals]):
        table.put(face, table.space(SPRING, index), seat)
    return table


@pytest.mark.parametrize("rivals", [[LEAF], [FIRE], [LEAF, FIRE]], ids=str)
def test_8_3_the_warden_buys_a_tied_forest(rivals):
    table = warden_facing(*rivals)
    table.end_round()
    assert table.legal() == [Claim(SPRING), Decline()]
    table.do(Claim(SPRING))
    assert (table.me.forests, table.me.ingredients) == ((SPRING,), Ingredients())


@pytest.mark.parametrize(
    "position",
    [
        {"rivals": [LEAF], "berries": 1},
        {"rivals": [FIRE, WATER]},
        {"rivals": [LEAF, LEAF]},
        {"rivals": [LEAF, FIRE], "own": 0},
    ],
    ids=["too poor", "more Element dice", "controlled", "no die"],
)
def test_8_3_and_no_other(position):
    numbers = {name: value for name, value in position.items() if name != "rivals"}
    table = warden_facing(*position["rivals"], **numbers)
    table.end_round()
    assert (table.state.round, table.me.forests) == (2, ())


def test_8_3_once_a_round():
    table = warden_facing(LEAF, berries=4)
    table.put(LEAF, table.space(FALL, 0))
    table.put(LEAF, table.space(FALL, 1), seat=1)
    table.end_round()
    table.do(Claim(FALL))
    assert (table.state.round, table.me.forests) == (2, (FALL,))


def test_8_4_the_climber_pays_a_berry_to_go_on_top_for_no_reward():
    table = Table(character=Character.CLIMBER)
    table.own("f")
    table.put(FIRE, space := table.space(SPRING, 1), seat=1)
    table.put(LEAF, table.village_for(LEAF), seat=1)
    assert table.prices(LEAF, space) == set()
    table.stock(shroom=1, berry=1)
    assert table.prices(LEAF, space) == {BERRY}
    assert table.prices(WATER, space) == table.prices(LEAF, table.village_for(LEAF)) == set()
    table.place(LEAF, space, BERRY)
    assert (controller(table.state, SPRING), table.me.ingredients) == (0, Ingredients(shroom=1))
    assert table.asked is ChoiceKind.SCORCH
