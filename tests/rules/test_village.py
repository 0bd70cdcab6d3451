"""Rule 5: the Village."""

import pytest

from brewhouse.rules import ChoiceKind, Face, Ingredients, events
from brewhouse.rules.actions import Decline, Reserve, ScorchForest, Take, Trade
from tests.rules.table import CRYSTAL, FIRE, HERB, LEAF, SHROOM, SPRING, STONE, WATER, WIND


@pytest.fixture
def night(table):
    table.state.night = True
    return table


@pytest.mark.parametrize("by_night", [False, True])
@pytest.mark.parametrize("face", Face)
def test_5_1_two_spaces_take_any_number_of_any_dice(table, face, by_night):
    table.state.night = by_night
    table.pool(face)
    for index in (0, 1):
        table.put(LEAF, table.village(index), seat=1)
        table.put(FIRE, table.village(index), seat=1)
        assert table.prices(face, table.village(index)) == {None}


def test_5_2_another_space_takes_one_die_of_its_face_and_cannot_be_forced(table):
    table.pool(LEAF, STONE, WATER, FIRE)
    table.stock(berry=2)
    for own in (LEAF, WATER):
        space = table.village_for(own)
        assert [face for face in Face if table.prices(face, space)] == [own]
        table.put(own, space, seat=1)
        assert not any(table.prices(face, space) for face in Face)


def test_5_2_a_placement_that_does_nothing_is_legal(table):
    table.pool(FIRE)
    table.place(FIRE, table.village_for(FIRE))
    assert [type(event) for event in table.events] == [events.DiePlaced, events.TurnStarted]


def test_5_3_by_day_the_first_space_gives_one_of_each(table):
    table.place(LEAF, table.village(0))
    assert table.me.ingredients == Ingredients(1, 1, 1)


def test_5_3_by_day_the_second_space_may_train(table):
    table.place(LEAF, table.village(1))
    assert (table.asked, table.legal(Decline)) == (ChoiceKind.TRAIN, [Decline()])


@pytest.mark.parametrize(
    ("by_night", "face", "berries"), [(False, LEAF, 3), (False, WATER, 3), (True, STONE, 1)]
)
def test_5_3_the_spaces_that_give_berries(table, by_night, face, berries):
    table.state.night = by_night
    table.pool(face)
    table.place(face, table.village_for(face))
    assert table.me.ingredients == Ingredients(berry=berries)


def test_5_3_by_day_fire_sets_aside_the_element_dice_in_forests(table):
    table.pool(FIRE)
    space = table.space(SPRING, 0)
    table.put(WATER, space, seat=1)
    forage = table.put(LEAF, space, seat=1)
    table.put(FIRE, space, seat=1)
    in_village = table.put(WIND, table.village(0))
    table.place(FIRE, table.village_for(FIRE))
    assert table.state.stacks[space] == (forage,)
    assert table.state.stacks[table.village(0)] == (in_village,)


def test_5_3_by_day_wind_gives_a_berry_and_then_reserves(table):
    table.pool(WIND)
    table.place(WIND, table.village_for(WIND))
    assert (table.me.ingredients, table.asked) == (Ingredients(berry=1), ChoiceKind.RESERVE)


def test_5_3_by_night_the_first_space_gives_a_choice(night):
    night.place(LEAF, night.village(0))
    night.do(Take(CRYSTAL))
    assert night.me.ingredients == Ingredients(crystal=1)


def test_5_3_by_night_the_second_space_must_reserve(night):
    night.place(LEAF, night.village(1))
    assert {type(action) for action in night.legal()} == {Reserve}


def test_5_3_by_night_water_trades_up_to_three_times(night):
    night.stock(herb=4, berry=1)
    night.place(WATER, night.village_for(WATER))
    assert night.legal() == [Trade(HERB, SHROOM), Trade(HERB, CRYSTAL), Decline()]
    night.do(*[Trade(HERB, CRYSTAL)] * 3)
    assert (night.me.ingredients, night.asked) == (Ingredients(herb=1, crystal=3, berry=1), None)


def test_5_3_one_pass_ends_the_trading_and_nothing_else(night):
    night.stock(herb=1)
    night.own("k")
    night.place(WATER, night.village_for(WATER))
    night.do(Decline())
    assert night.asked is ChoiceKind.GATHER


@pytest.mark.parametrize(("tokens_used", "reached"), [(0, (0, 2, 3)), (8, (0, 2))])
def test_5_3_by_night_fire_scorches_a_forest_in_printed_order(night, tokens_used, reached):
    elsewhere = frozenset(space.id for space in night.state.forest_spaces()[4 : 4 + tokens_used])
    night.state.scorched = elsewhere
    night.pool(FIRE)
    night.put(LEAF, night.space(SPRING, 1), seat=1)
    night.place(FIRE, night.village_for(FIRE))
    assert len(night.legal(ScorchForest)) == (1 if tokens_used else 3)
    assert night.legal(Decline)
    night.do(ScorchForest(SPRING))
    assert night.state.scorched - elsewhere == {night.space(SPRING, index) for index in reached}


def test_5_3_by_night_wind_gives_a_choice_and_then_may_train(night):
    night.pool(WIND)
    night.place(WIND, night.village_for(WIND))
    night.do(Take(HERB))
    assert (night.me.ingredients, night.asked) == (Ingredients(herb=1), ChoiceKind.TRAIN)


def test_5_4_a_die_that_is_set_aside_is_out_until_the_next_round(table):
    table.pool(FIRE)
    die = table.put(WATER, table.space(SPRING, 0), seat=1)
    table.place(FIRE, table.village_for(FIRE))
    assert die in table.state.aside
    assert die not in (*table.other.pool, *table.state.placed_dice())
    table.end_round()
    assert die in table.other.pool
