"""Rule 4: placing in Forests."""

import pytest

from brewhouse.rules import Character, ChoiceKind, Ingredients, Manner, controller, events
from brewhouse.rules.actions import Decline, Move, Place, Scorch, Train
from tests.rules.table import (
    BERRY,
    BRANCH,
    FALL,
    FIRE,
    HERB,
    LEAF,
    SPRING,
    STONE,
    SUMMER,
    WATER,
    WIND,
    Table,
)


def test_4_1_a_forage_die_needs_its_symbol_and_an_element_die_does_not(table):
    assert [bool(table.prices(LEAF, table.space(SPRING, i))) for i in range(4)] == [1, 0, 0, 1]
    assert all(table.prices(WATER, table.space(SPRING, i)) == {None} for i in range(4))


def test_4_1_both_need_an_empty_space(table):
    table.stock(berry=1)
    table.put(LEAF, space := table.space(SPRING, 0))
    assert table.prices(LEAF, space) == table.prices(WATER, space) == set()


def test_4_2_an_ingredient_space_gives_one(table):
    table.pool(STONE)
    table.place(STONE, table.space(SPRING, 1))
    assert table.me.ingredients == Ingredients(shroom=1)


def test_4_2_a_creature_space_may_train(table):
    table.place(LEAF, table.space(SPRING, 3))
    assert len(table.legal(Train)) == 4
    table.do(Decline())
    assert (table.me.creatures, table.me.ingredients) == ((), Ingredients())


def test_4_3_water_gathers_three(table):
    table.place(WATER, table.space(SPRING, 2))
    assert table.me.ingredients == Ingredients(crystal=3)


def test_4_3_water_trains_only_once(table):
    table.place(WATER, table.space(SPRING, 3))
    table.do(table.legal(Train)[0])
    assert (len(table.me.creatures), table.state.to_act) == (1, 1)


@pytest.mark.parametrize(("face", "seat"), [(LEAF, 0), (LEAF, 1), (WATER, 1)])
def test_4_4_fire_goes_on_top_of_any_die_and_takes_the_reward(table, face, seat):
    table.pool(FIRE)
    below = table.put(face, space := table.space(SPRING, 0), seat)
    table.place(FIRE, space)
    assert table.state.stacks[space] == (below, table.happened(events.DiePlaced)[0].die)
    assert table.me.ingredients == Ingredients(herb=1)


def test_4_5_wind_sends_the_seats_own_die_back_and_takes_the_reward(table):
    table.pool(WIND)
    die = table.put(BRANCH, space := table.space(SPRING, 0))
    table.place(WIND, space)
    assert (table.me.pool, table.state.faces[die]) == ((die,), BRANCH)
    assert [table.state.faces[placed] for placed in table.state.stacks[space]] == [WIND]
    assert table.me.ingredients == Ingredients(herb=1)


def test_4_5_wind_replaces_no_other_die(table):
    table.pool(WIND)
    table.put(LEAF, anothers := table.space(SPRING, 0), seat=1)
    table.put(WATER, element := table.space(SPRING, 1))
    table.put(BRANCH, covered := table.space(SPRING, 2))
    table.put(FIRE, covered, seat=1)
    assert not any(table.prices(WIND, space) for space in (anothers, element, covered))


def test_4_6_element_powers_do_nothing_outside_forests(table):
    table.pool(FIRE, WIND)
    table.own("l", "e")
    table.put(LEAF, table.village_for(LEAF))
    table.put(LEAF, table.den("l"))
    table.put(WATER, table.den("e"), seat=1)
    for space in (table.village_for(LEAF), table.den("l"), table.den("e")):
        assert table.prices(FIRE, space) == table.prices(WIND, space) == set()


def test_4_6_water_gathers_no_extra_in_the_village(table):
    table.place(WATER, table.village(0))
    assert table.me.ingredients == Ingredients(1, 1, 1)


def test_4_6_wind_on_an_any_die_space_sends_nothing_back(table):
    table.pool(WIND)
    table.put(LEAF, table.village(0))
    table.place(WIND, table.village(0))
    assert table.me.pool == ()


def test_4_7_forcing_costs_the_spaces_ingredient_or_a_berry(table):
    table.pool(STONE)
    table.stock(herb=1, shroom=1, berry=1)
    assert table.prices(STONE, table.space(SPRING, 0)) == {HERB, BERRY}
    assert table.prices(STONE, table.space(SPRING, 1)) == {None}
    assert table.prices(STONE, table.space(SPRING, 2)) == {BERRY}
    assert table.prices(STONE, table.space(SPRING, 3)) == {BERRY}


@pytest.mark.parametrize(("index", "pay"), [(0, HERB), (3, BERRY)])
def test_4_7_a_forced_die_takes_no_reward_but_triggers_powers(table, index, pay):
    table.pool(STONE)
    table.stock(**{pay: 1})
    table.own("j", "f")
    table.place(STONE, table.space(SPRING, index), pay)
    assert table.happened(events.DiePlaced)[0].manner is Manner.FORCED
    assert (table.me.ingredients, table.asked) == (Ingredients(), ChoiceKind.SCORCH)


def test_4_8_only_the_top_die_of_a_stack_counts(table):
    table.pool(FIRE)
    space = table.space(SPRING, 0)
    for seat in (0, 0, 0, 1):
        table.put(LEAF, space, seat)
    assert controller(table.state, SPRING) == 1
    table.place(FIRE, space)
    assert (len(table.state.stacks[space]), controller(table.state, SPRING)) == (5, None)


def test_4_8_a_stack_closes_up_when_a_covered_die_leaves(table):
    space = table.space(SPRING, 0)
    bottom, middle, top = (table.put(face, space, seat=1) for face in (LEAF, STONE, FIRE))
    table.drink("move")
    table.do(Move(middle, table.space(FALL, 0)))
    assert table.state.stacks[space] == (bottom, top)


@pytest.mark.parametrize("in_village", [False, True])
def test_4_9_a_space_that_was_left_gives_its_reward_again(table, in_village):
    space = table.village_for(LEAF) if in_village else table.space(SPRING, 0)
    die = table.put(LEAF, space, seat=1)
    table.drink("move")
    table.do(Move(die, table.space(FALL, 0)))
    table.place(LEAF, space)
    assert table.me.ingredients == table.ruleset.spaces[space].gives != Ingredients()


def test_4_10_only_an_empty_unscorched_forest_space_can_be_scorched(table):
    table.own("g")
    table.put(LEAF, table.space(SPRING, 0), seat=1)
    table.state.scorched = frozenset({table.space(SPRING, 1)})
    table.place(LEAF, table.village(0))
    row = [table.space(forest, index) for forest in (SPRING, SUMMER, FALL) for index in range(4)]
    assert table.legal(Scorch) == [Scorch(space) for space in row[2:]]


def test_4_10_no_die_enters_a_scorched_space():
    table = Table(character=Character.CLIMBER)
    table.pool(LEAF, STONE, FIRE, WIND)
    table.stock(herb=1, berry=1)
    table.put(LEAF, table.space(FALL, 0))
    table.state.scorched = frozenset({scorched := table.space(SPRING, 0)})
    assert scorched not in {action.space for action in table.legal(Place)}
    table.drink("move")
    assert scorched not in {action.space for action in table.legal(Move)}


def test_4_10_scorch_tokens_do_not_affect_control(table):
    table.put(LEAF, table.space(SPRING, 0))
    table.state.scorched = frozenset(table.space(SPRING, index) for index in (1, 2, 3))
    assert controller(table.state, SPRING) == 0
