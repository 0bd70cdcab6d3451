"""The built-in cards keep to the design that docs/rules.md describes."""

from collections import Counter

import pytest

from brewhouse.rules import builtin_rulesets
from tests.rules.position import POWERS

pytestmark = pytest.mark.parametrize("ruleset", builtin_rulesets().values(), ids=str)


def test_every_card_has_a_name_of_its_own(ruleset):
    cards = [*ruleset.forests.values(), *ruleset.potions.values(), *ruleset.creatures.values()]
    assert len({card.name for card in cards}) == len(cards)


def test_forests_have_four_to_six_spaces_and_three_to_eight_points(ruleset):
    for forest in ruleset.forests.values():
        assert 4 <= len(forest.spaces) <= 6
        assert 3 <= forest.points <= 8


@pytest.mark.parametrize("seats", [2, 3, 4])
def test_seasons_symbols_and_rewards_are_evenly_spread(ruleset, seats):
    forests = [forest for forest in ruleset.forests.values() if forest.min_players <= seats]
    spaces = [space for forest in forests for space in forest.spaces]
    for kinds, counts in [
        (4, Counter(season for forest in forests for season in forest.seasons)),
        (3, Counter(space.faces for space in spaces)),
        (4, Counter(space.ingredient for space in spaces)),
    ]:
        assert len(counts) == kinds
        assert max(counts.values()) - min(counts.values()) <= 1


def test_potions_cost_three_to_five_and_a_dearer_one_is_worth_more(ruleset):
    potions = ruleset.potions.values()
    assert {card.cost.total for card in potions} == {3, 4, 5}
    for card in potions:
        assert all(
            card.points < dear.points for dear in potions if card.cost.total < dear.cost.total
        )


def test_every_creature_power_appears_in_its_season(ruleset):
    printed = {
        (card.season, card.power.kind, getattr(card.power, "takes", None))
        for card in ruleset.creatures.values()
    }
    assert printed == {
        (season, power["kind"], power.get("takes")) for season, power in POWERS.values()
    }
