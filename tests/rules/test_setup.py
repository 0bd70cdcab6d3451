"""Rules 1 and 2: the pieces and the deal."""

from collections import Counter

import pytest

from brewhouse.rules import (
    Character,
    ChoiceKind,
    Face,
    Ingredients,
    Season,
    builtin_rulesets,
    controller,
    new_state,
    set_up,
)
from brewhouse.rules.actions import (
    Brew,
    Take,
)
from tests.rules.position import (
    BRANCH,
    CHEAP,
    CRYSTAL,
    HERB,
    LEAF,
    SHROOM,
    SPRING,
    STONE,
    WATER,
    FixedChance,
)

STANDARD = builtin_rulesets()["standard"]


def dealt(seats, characters=False, draws=None):
    state, chance = new_state(STANDARD, seats, characters), FixedChance(draws)
    set_up(state, chance)
    return state, chance


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_1_1_each_seat_has_four_forage_dice_and_two_element_dice(seats):
    state, _ = dealt(seats)
    for seat, holdings in enumerate(state.seats):
        assert [state.owner(die) for die in holdings.pool] == [seat] * 4 + [None] * 2


@pytest.mark.parametrize("seats", [0, 1, 5])
def test_1_1_a_game_has_two_to_four_seats(seats):
    with pytest.raises(ValueError, match="2, 3 or 4 seats"):
        new_state(STANDARD, seats, characters=False)


def test_1_2_each_face_is_one_side_of_a_three_sided_draw():
    draws = {"roll/1/0/2/0": 1, "roll/1/0/3/0": 2, "roll/1/0/6/0": 1, "roll/1/1/12/0": 2}
    state, chance = dealt(2, draws=draws)
    assert [state.faces[die] for die in (1, 2, 3, 5, 6, 12)] == list(Face)
    assert {sides for label, sides in chance.sides.items() if label.startswith("roll/")} == {3}


def test_1_2_a_placed_element_die_belongs_to_nobody(position):
    position.put(WATER, position.space(SPRING, 0))
    position.drink("banish")
    assert controller(position.state, SPRING) is None
    assert position.state.owner(position.legal()[0].die) is None


def test_1_3_berries_pay_for_any_ingredient(position):
    position.stock(berry=3)
    assert position.legal(Brew) == [Brew(CHEAP, Ingredients(berry=3))]


def test_1_3_a_choice_of_ingredient_has_no_berry(position):
    position.state.night = True
    position.place(LEAF, position.village(0))
    assert position.legal() == [Take(HERB), Take(SHROOM), Take(CRYSTAL)]


def test_1_4_ingredients_never_run_out(position):
    position.stock(herb=500)
    position.place(LEAF, position.space(SPRING, 0))
    assert position.me.ingredients.herb == 501


def test_1_4_nothing_is_scorched_once_the_ten_tokens_are_used(position):
    position.state.scorched = frozenset(space.id for space in position.state.forest_spaces()[:10])
    position.own("g")
    position.place(LEAF, position.village(0))
    assert position.state.scorch_tokens == 0
    assert position.state.empty_forest_spaces()
    assert position.asked is None


@pytest.mark.parametrize("ruleset", builtin_rulesets().values(), ids=str)
def test_1_5_the_cards(ruleset):
    assert (len(ruleset.forests), len(ruleset.potions)) == (20, 32)
    assert Counter(card.season for card in ruleset.creatures.values()) == dict.fromkeys(Season, 9)


def test_1_6_a_forest_space_has_a_symbol_and_one_reward():
    for forest in STANDARD.forests.values():
        assert len(forest.seasons) in {1, 2}
        for space in forest.spaces:
            assert space.faces in {(LEAF,), (STONE,), (BRANCH,)}
            assert (space.gives.total, space.choices) in {(1, ()), (0, (ChoiceKind.TRAIN,))}


@pytest.mark.parametrize(("seats", "cards", "row"), [(2, 12, 3), (3, 16, 4), (4, 20, 5)])
def test_2_1_the_forest_deck_and_row_fit_the_player_count(seats, cards, row):
    state, _ = dealt(seats)
    assert (len(state.row), len(state.forest_deck)) == (row, cards - row)
    assert all(
        STANDARD.forests[card].min_players <= seats for card in state.row + state.forest_deck
    )


def test_2_2_four_potions_and_one_creature_of_each_season_show():
    state, chance = dealt(2, draws={"potion/0": 31, "creature/fall/0": 8})
    assert state.market == (32, 1, 2, 3)
    assert [STANDARD.creatures[state.shown[season]].season for season in Season] == list(Season)
    assert state.shown[Season.FALL] > max(state.piles[Season.FALL])
    assert chance.sides["creature/fall/0"] == 9


def test_2_3_a_game_starts_by_day_with_one_berry_each():
    state, _ = dealt(3)
    assert state.village == STANDARD.day
    assert [holdings.ingredients for holdings in state.seats] == [Ingredients(berry=1)] * 3


def test_2_4_chance_picks_the_first_seat():
    state, chance = dealt(3, draws={"first-seat": 2})
    assert (state.to_act, chance.sides["first-seat"]) == (2, 3)


def test_2_4_characters_are_all_different_or_absent():
    state, _ = dealt(4, characters=True, draws={"character/0": 3})
    assert state.seats[0].character is Character.CLIMBER
    assert {holdings.character for holdings in state.seats} == set(Character)
    assert {holdings.character for holdings in dealt(4)[0].seats} == {None}


def test_a_game_is_dealt_only_once():
    with pytest.raises(ValueError, match="already been dealt"):
        set_up(*dealt(2))
