"""Rules 10 and 11: scoring, and what else `tabletop` changes."""

import random
from collections import Counter

import pytest

from brewhouse.rules import (
    ChoiceKind,
    Ingredients,
    Score,
    builtin_rulesets,
    new_state,
    scores,
)
from brewhouse.rules.actions import (
    Take,
    Train,
)
from tests.rules.position import (
    CHEAP,
    FALL,
    FIRE,
    LEAF,
    SHROOM,
    SPRING,
    SPRING_AND_SUMMER,
    SUMMER,
    WATER,
    WIND,
    WINTER,
    Position,
)


def test_10_1_the_five_sources(position):
    position.me.hand, position.me.drunk, position.me.reserved = (CHEAP,), (5,), (6,)
    position.me.forests, position.me.tokens = (SPRING, SUMMER), 7
    position.own("o")
    position.stock(herb=3, crystal=2, berry=3)
    score = scores(position.state)[0]
    assert score == Score(potions=8, forests=10, creatures=1, tokens=7, ingredients=2)
    assert score.total == 28


@pytest.mark.parametrize(
    ("forests", "creatures", "points"),
    [
        ([], "a", 1),
        ([SPRING], "a", 3),
        ([SPRING], "ab", 3 + 1),
        ([SPRING_AND_SUMMER], "af", 3 + 1),
        ([SPRING_AND_SUMMER, SPRING], "af", 3 + 3),
        ([SPRING_AND_SUMMER, SUMMER], "fa", 3 + 3),
        ([FALL, WINTER], "af", 1 + 1),
    ],
)
def test_10_2_creatures_pair_with_forests_in_the_best_way(position, forests, creatures, points):
    position.me.forests = tuple(forests)
    position.own(*creatures)
    assert scores(position.state)[0].creatures == points


def test_10_2_a_released_creature_pairs_too(position):
    position.me.forests, position.me.released = (SPRING,), (position.creature("a"),)
    assert scores(position.state)[0].creatures == 3


def test_10_2_the_pairing_is_as_good_as_the_best_of_all_pairings():
    def most_pairs(seasons, homes):
        if not homes:
            return 0
        home, *others = homes
        pairs = [
            1 + most_pairs(seasons - Counter([season]), others)
            for season in home
            if seasons[season]
        ]
        return max([most_pairs(seasons, others), *pairs])

    ruleset, chance = builtin_rulesets()["standard"], random.Random(0)
    state = new_state(ruleset, 2, characters=False)
    for _ in range(200):
        forests = state.seats[0].forests = tuple(chance.sample(sorted(ruleset.forests), 5))
        creatures = state.seats[0].creatures = tuple(chance.sample(sorted(ruleset.creatures), 6))
        seasons = Counter(ruleset.creatures[card].season for card in creatures)
        best = most_pairs(seasons, [ruleset.forests[card].seasons for card in forests])
        assert scores(state)[0].creatures == 6 + 2 * best


def test_10_3_the_higher_total_is_ahead_and_equal_totals_are_level():
    position = Position(seats=3)
    position.state.seats[2].tokens = 1
    position.stock(herb=2)
    first, second, third = (score.order for score in scores(position.state))
    assert third > first == second


def test_11_1_tabletop_keeps_three_creatures():
    position = Position(ruleset="tabletop")
    position.own("a", "c", "n")
    position.place(LEAF, position.village(1))
    position.do(position.legal(Train)[0])
    assert position.asked is ChoiceKind.RELEASE


def test_11_2_tabletop_splits_equal_totals_by_leftovers():
    position = Position(seats=4, ruleset="tabletop")
    position.stock(herb=1, berry=1)
    position.stock(seat=1, crystal=1)
    position.stock(seat=2, berry=1)
    position.state.seats[3].tokens = 1
    first, second, third, fourth = (score.order for score in scores(position.state))
    assert fourth > first > second == third


def test_11_3_tabletops_village():
    position = Position(ruleset="tabletop")
    for side in (position.ruleset.day, position.ruleset.night):
        assert [space.faces for space in side] == [(), (), (WATER,), (FIRE,), (WIND,)]
    position.place(LEAF, position.village(0))
    position.do(Take(SHROOM))
    position.place(WATER, position.village_for(WATER))
    assert position.me.ingredients == Ingredients(shroom=1)
    assert position.other.ingredients == Ingredients(1, 1, 1)
