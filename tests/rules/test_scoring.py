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
from tests.rules.table import (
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
    Table,
)


def test_10_1_the_five_sources(table):
    table.me.hand, table.me.drunk, table.me.reserved = (CHEAP,), (5,), (6,)
    table.me.forests, table.me.tokens = (SPRING, SUMMER), 7
    table.own("o")
    table.stock(herb=3, crystal=2, berry=3)
    score = scores(table.state)[0]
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
def test_10_2_creatures_pair_with_forests_in_the_best_way(table, forests, creatures, points):
    table.me.forests = tuple(forests)
    table.own(*creatures)
    assert scores(table.state)[0].creatures == points


def test_10_2_a_released_creature_pairs_too(table):
    table.me.forests, table.me.released = (SPRING,), (table.creature("a"),)
    assert scores(table.state)[0].creatures == 3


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

    ruleset, luck = builtin_rulesets()["standard"], random.Random(0)
    state = new_state(ruleset, 2, characters=False)
    for _ in range(200):
        forests = state.seats[0].forests = tuple(luck.sample(sorted(ruleset.forests), 5))
        creatures = state.seats[0].creatures = tuple(luck.sample(sorted(ruleset.creatures), 6))
        seasons = Counter(ruleset.creatures[card].season for card in creatures)
        best = most_pairs(seasons, [ruleset.forests[card].seasons for card in forests])
        assert scores(state)[0].creatures == 6 + 2 * best


def test_10_3_the_higher_total_is_ahead_and_equal_totals_are_level():
    table = Table(seats=3)
    table.state.seats[2].tokens = 1
    table.stock(herb=2)
    first, second, third = (score.order for score in scores(table.state))
    assert third > first == second


def test_11_1_tabletop_keeps_three_creatures():
    table = Table(ruleset="tabletop")
    table.own("a", "c", "n")
    table.place(LEAF, table.village(1))
    table.do(table.legal(Train)[0])
    assert table.asked is ChoiceKind.RELEASE


def test_11_2_tabletop_splits_equal_totals_by_leftovers():
    table = Table(seats=4, ruleset="tabletop")
    table.stock(herb=1, berry=1)
    table.stock(seat=1, crystal=1)
    table.stock(seat=2, berry=1)
    table.state.seats[3].tokens = 1
    first, second, third, fourth = (score.order for score in scores(table.state))
    assert fourth > first > second == third


def test_11_3_tabletops_village():
    table = Table(ruleset="tabletop")
    for side in (table.ruleset.day, table.ruleset.night):
        assert [space.faces for space in side] == [(), (), (WATER,), (FIRE,), (WIND,)]
    table.place(LEAF, table.village(0))
    table.do(Take(SHROOM))
    table.place(WATER, table.village_for(WATER))
    assert table.me.ingredients == Ingredients(shroom=1)
    assert table.other.ingredients == Ingredients(1, 1, 1)
