"""Rule 4: placing in Forests."""

import pytest

from brewhouse.rules import Character, ChoiceKind, Ingredients, Manner, controller, events
from brewhouse.rules.actions import Decline, Move, Place, Scorch, Train
from tests.rules.position import (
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
    Position,
)


def test_4_1_a_forage_die_needs_its_symbol_and_an_element_die_does_not(position):
    assert [bool(position.prices(LEAF, position.space(SPRING, i))) for i in range(4)] == [
        1,
        0,
        0,
        1,
    ]
    assert all(position.prices(WATER, position.space(SPRING, i)) == {None} for i in range(4))


def test_4_1_both_need_an_empty_space(position):
    position.stock(berry=1)
    position.put(LEAF, space := position.space(SPRING, 0))
    assert position.prices(LEAF, space) == position.prices(WATER, space) == set()


def test_4_2_an_ingredient_space_gives_one(position):
    position.pool(STONE)
    position.place(STONE, position.space(SPRING, 1))
    assert position.me.ingredients == Ingredients(shroom=1)


def test_4_2_a_creature_space_may_train(position):
    position.place(LEAF, position.space(SPRING, 3))
    assert len(position.legal(Train)) == 4
    position.do(Decline())
    assert (position.me.creatures, position.me.ingredients) == ((), Ingredients())


def test_4_3_water_gathers_three(position):
    position.place(WATER, position.space(SPRING, 2))
    assert position.me.ingredients == Ingredients(crystal=3)


def test_4_3_water_trains_only_once(position):
    position.place(WATER, position.space(SPRING, 3))
    position.do(position.legal(Train)[0])
    assert (len(position.me.creatures), position.state.to_act) == (1, 1)


@pytest.mark.parametrize(("face", "seat"), [(LEAF, 0), (LEAF, 1), (WATER, 1)])
def test_4_4_fire_goes_on_top_of_any_die_and_takes_the_reward(position, face, seat):
    position.pool(FIRE)
    below = position.put(face, space := position.space(SPRING, 0), seat)
    position.place(FIRE, space)
    assert position.state.stacks[space] == (below, position.happened(events.DiePlaced)[0].die)
    assert position.me.ingredients == Ingredients(herb=1)


def test_4_5_wind_sends_the_seats_own_die_back_and_takes_the_reward(position):
    position.pool(WIND)
    die = position.put(BRANCH, space := position.space(SPRING, 0))
    position.place(WIND, space)
    assert (position.me.pool, position.state.faces[die]) == ((die,), BRANCH)
    assert [position.state.faces[placed] for placed in position.state.stacks[space]] == [WIND]
    assert position.me.ingredients == Ingredients(herb=1)


def test_4_5_wind_replaces_no_other_die(position):
    position.pool(WIND)
    position.put(LEAF, anothers := position.space(SPRING, 0), seat=1)
    position.put(WATER, element := position.space(SPRING, 1))
    position.put(BRANCH, covered := position.space(SPRING, 2))
    position.put(FIRE, covered, seat=1)
    assert not any(position.prices(WIND, space) for space in (anothers, element, covered))


def test_4_6_element_powers_do_nothing_outside_forests(position):
    position.pool(FIRE, WIND)
    position.own("l", "e")
    position.put(LEAF, position.village_for(LEAF))
    position.put(LEAF, position.den("l"))
    position.put(WATER, position.den("e"), seat=1)
    for space in (position.village_for(LEAF), position.den("l"), position.den("e")):
        assert position.prices(FIRE, space) == position.prices(WIND, space) == set()


def test_4_6_water_gathers_no_extra_in_the_village(position):
    position.place(WATER, position.village(0))
    assert position.me.ingredients == Ingredients(1, 1, 1)


def test_4_6_wind_on_an_any_die_space_sends_nothing_back(position):
    position.pool(WIND)
    position.put(LEAF, position.village(0))
    position.place(WIND, position.village(0))
    assert position.me.pool == ()


def test_4_7_forcing_costs_the_spaces_ingredient_or_a_berry(position):
    position.pool(STONE)
    position.stock(herb=1, shroom=1, berry=1)
    assert position.prices(STONE, position.space(SPRING, 0)) == {HERB, BERRY}
    assert position.prices(STONE, position.space(SPRING, 1)) == {None}
    assert position.prices(STONE, position.space(SPRING, 2)) == {BERRY}
    assert position.prices(STONE, position.space(SPRING, 3)) == {BERRY}


@pytest.mark.parametrize(("index", "pay"), [(0, HERB), (3, BERRY)])
def test_4_7_a_forced_die_takes_no_reward_but_triggers_powers(position, index, pay):
    position.pool(STONE)
    position.stock(**{pay: 1})
    position.own("j", "f")
    position.place(STONE, position.space(SPRING, index), pay)
    assert position.happened(events.DiePlaced)[0].manner is Manner.FORCED
    assert (position.me.ingredients, position.asked) == (Ingredients(), ChoiceKind.SCORCH)


def test_4_8_only_the_top_die_of_a_stack_counts(position):
    position.pool(FIRE)
    space = position.space(SPRING, 0)
    for seat in (0, 0, 0, 1):
        position.put(LEAF, space, seat)
    assert controller(position.state, SPRING) == 1
    position.place(FIRE, space)
    assert (len(position.state.stacks[space]), controller(position.state, SPRING)) == (5, None)


def test_4_8_a_stack_closes_up_when_a_covered_die_leaves(position):
    space = position.space(SPRING, 0)
    bottom, middle, top = (position.put(face, space, seat=1) for face in (LEAF, STONE, FIRE))
    position.drink("move")
    position.do(Move(middle, position.space(FALL, 0)))
    assert position.state.stacks[space] == (bottom, top)


@pytest.mark.parametrize("in_village", [False, True])
def test_4_9_a_space_that_was_left_gives_its_reward_again(position, in_village):
    space = position.village_for(LEAF) if in_village else position.space(SPRING, 0)
    die = position.put(LEAF, space, seat=1)
    position.drink("move")
    position.do(Move(die, position.space(FALL, 0)))
    position.place(LEAF, space)
    assert position.me.ingredients == position.ruleset.spaces[space].gives != Ingredients()


def test_4_10_only_an_empty_unscorched_forest_space_can_be_scorched(position):
    position.own("g")
    position.put(LEAF, position.space(SPRING, 0), seat=1)
    position.state.scorched = frozenset({position.space(SPRING, 1)})
    position.place(LEAF, position.village(0))
    row = [position.space(forest, index) for forest in (SPRING, SUMMER, FALL) for index in range(4)]
    assert position.legal(Scorch) == [Scorch(space) for space in row[2:]]


def test_4_10_no_die_enters_a_scorched_space():
    position = Position(character=Character.CLIMBER)
    position.pool(LEAF, STONE, FIRE, WIND)
    position.stock(herb=1, berry=1)
    position.put(LEAF, position.space(FALL, 0))
    position.state.scorched = frozenset({scorched := position.space(SPRING, 0)})
    assert scorched not in {action.space for action in position.legal(Place)}
    position.drink("move")
    assert scorched not in {action.space for action in position.legal(Move)}


def test_4_10_scorch_tokens_do_not_affect_control(position):
    position.put(LEAF, position.space(SPRING, 0))
    position.state.scorched = frozenset(position.space(SPRING, index) for index in (1, 2, 3))
    assert controller(position.state, SPRING) == 0
