"""Rule 5: the Village."""

import pytest

from brewhouse.rules import ChoiceKind, Face, Ingredients, events
from brewhouse.rules.actions import Decline, Reserve, ScorchForest, Take, Trade
from tests.rules.position import CRYSTAL, FIRE, HERB, LEAF, SHROOM, SPRING, STONE, WATER, WIND


@pytest.fixture
def night(position):
    position.state.night = True
    return position


@pytest.mark.parametrize("by_night", [False, True])
@pytest.mark.parametrize("face", Face)
def test_5_1_two_spaces_take_any_number_of_any_dice(position, face, by_night):
    position.state.night = by_night
    position.pool(face)
    for index in (0, 1):
        position.put(LEAF, position.village(index), seat=1)
        position.put(FIRE, position.village(index), seat=1)
        assert position.prices(face, position.village(index)) == {None}


def test_5_2_another_space_takes_one_die_of_its_face_and_cannot_be_forced(position):
    position.pool(LEAF, STONE, WATER, FIRE)
    position.stock(berry=2)
    for own in (LEAF, WATER):
        space = position.village_for(own)
        assert [face for face in Face if position.prices(face, space)] == [own]
        position.put(own, space, seat=1)
        assert not any(position.prices(face, space) for face in Face)


def test_5_2_a_placement_that_does_nothing_is_legal(position):
    position.pool(FIRE)
    position.place(FIRE, position.village_for(FIRE))
    assert [type(event) for event in position.events] == [events.DiePlaced, events.TurnStarted]


def test_5_3_by_day_the_first_space_gives_one_of_each(position):
    position.place(LEAF, position.village(0))
    assert position.me.ingredients == Ingredients(1, 1, 1)


def test_5_3_by_day_the_second_space_may_train(position):
    position.place(LEAF, position.village(1))
    assert (position.asked, position.legal(Decline)) == (ChoiceKind.TRAIN, [Decline()])


@pytest.mark.parametrize(
    ("by_night", "face", "berries"), [(False, LEAF, 2), (False, WATER, 3), (True, WATER, 2)]
)
def test_5_3_the_spaces_that_give_berries(position, by_night, face, berries):
    position.state.night = by_night
    position.pool(face)
    position.place(face, position.village_for(face))
    assert position.me.ingredients == Ingredients(berry=berries)


def test_5_3_by_day_fire_sets_aside_the_element_dice_in_forests(position):
    position.pool(FIRE)
    space = position.space(SPRING, 0)
    position.put(WATER, space, seat=1)
    forage = position.put(LEAF, space, seat=1)
    position.put(FIRE, space, seat=1)
    in_village = position.put(WIND, position.village(0))
    position.place(FIRE, position.village_for(FIRE))
    assert position.state.stacks[space] == (forage,)
    assert position.state.stacks[position.village(0)] == (in_village,)


def test_5_3_by_day_wind_gives_berries_and_then_reserves(position):
    position.pool(WIND)
    position.place(WIND, position.village_for(WIND))
    assert (position.me.ingredients, position.asked) == (Ingredients(berry=3), ChoiceKind.RESERVE)


def test_5_3_by_night_the_first_space_gives_a_choice(night):
    night.place(LEAF, night.village(0))
    night.do(Take(CRYSTAL))
    assert night.me.ingredients == Ingredients(crystal=1)


def test_5_3_by_night_fire_must_reserve(night):
    night.pool(FIRE)
    night.place(FIRE, night.village_for(FIRE))
    assert {type(action) for action in night.legal()} == {Reserve}


def test_5_3_by_night_stone_trades_up_to_three_times(night):
    night.stock(herb=4, berry=1)
    night.pool(STONE, LEAF)
    night.place(STONE, night.village_for(STONE))
    assert night.legal() == [Trade(HERB, SHROOM), Trade(HERB, CRYSTAL), Decline()]
    night.do(*[Trade(HERB, CRYSTAL)] * 3)
    assert (night.me.ingredients, night.asked) == (Ingredients(herb=1, crystal=3, berry=1), None)


def test_5_3_one_pass_ends_the_trading_and_nothing_else(night):
    night.stock(herb=1)
    night.own("k")
    night.pool(STONE, LEAF)
    night.place(STONE, night.village_for(STONE))
    night.do(Decline())
    assert night.asked is ChoiceKind.GATHER


@pytest.mark.parametrize(("tokens_used", "reached"), [(0, (0, 2, 3)), (8, (0, 2))])
def test_5_3_by_night_the_second_space_scorches_in_printed_order(night, tokens_used, reached):
    elsewhere = frozenset(space.id for space in night.state.forest_spaces()[4 : 4 + tokens_used])
    night.state.scorched = elsewhere
    night.put(LEAF, night.space(SPRING, 1), seat=1)
    night.place(LEAF, night.village(1))
    assert len(night.legal(ScorchForest)) == (1 if tokens_used else 3)
    assert night.legal(Decline)
    night.do(ScorchForest(SPRING))
    assert night.state.scorched - elsewhere == {night.space(SPRING, index) for index in reached}


def test_5_3_by_night_wind_gives_a_choice_and_then_may_train(night):
    night.pool(WIND)
    night.place(WIND, night.village_for(WIND))
    night.do(Take(HERB))
    assert (night.me.ingredients, night.asked) == (Ingredients(herb=1), ChoiceKind.TRAIN)


def test_5_4_a_die_that_is_set_aside_is_out_until_the_next_round(position):
    position.pool(FIRE)
    die = position.put(WATER, position.space(SPRING, 0), seat=1)
    position.place(FIRE, position.village_for(FIRE))
    assert die in position.state.aside
    assert die not in (*position.other.pool, *position.state.placed_dice())
    position.end_round()
    assert die in position.other.pool
