"""Estimates, in VP, of what a seat's holdings will have earned by the end of the game.

The weights here, in `contest` and in `appraisal` were fitted together by self-play, and rounded.
Floats are added with `fsum`, since `sum` rounds differently before Python 3.12, and near ties
would then go another way.
"""

from functools import lru_cache
from math import fsum

from brewhouse.rules import Creature, Forest, Holdings, Ingredients, Ruleset, State, scores
from brewhouse.rules.pieces import Seat

DIE = 5.0
"""One more placement."""
UNDRUNK_POTION = 1.6
"""A Potion's power, while there is time to use it."""
RESERVED_POTION = 0.4

_THRIFT = 0.9
"""An ingredient is worth a little less than it makes in an average Potion, or none is brewed."""
_SPARE_INGREDIENT = 0.33
_INGREDIENTS_BREWED_IN_A_TURN = 3.0
_BERRY_PREMIUM = 0.12
_GLUT = 0.04
"""Potions ask for a mixture, so each ingredient of a kind is worth less than the one before."""
_MOST_OF_A_KIND = 8

POWER_IN_A_ROUND = {
    "kinship": 0.8,
    "solitude": 0.1,
    "embers": 0.1,
    "ripen": 0.2,
    "den": 0.3,
    "wildfire": 0.3,
    "bonfire": 0.3,
    "gust": 0.4,
    "harvest": 1.5,
    "errand": 0.9,
    "homecoming": 0.3,
    "taster": 3.5,
    "mentor": 1.3,
    "feast": 0.7,
    "tribute": 0.4,
}
_CHANCE_TO_PAIR_IN_A_ROUND = 0.05


def turns_left(state: State, seat: Seat) -> int:
    """How many more times a seat will be able to brew."""
    numbers = state.ruleset.numbers
    later = (numbers.rounds - state.round) * (numbers.forage_dice + numbers.element_dice)
    this_turn = state.turn_seat == seat and state.placed and not state.brewed
    return later + len(state.seats[seat].pool) + this_turn


@lru_cache(maxsize=32)
def ingredient_worth(ruleset: Ruleset) -> float:
    potions = ruleset.potions.values()
    cost = sum(card.cost.total for card in potions)
    return _THRIFT * fsum(card.points + UNDRUNK_POTION for card in potions) / max(cost, 1)


@lru_cache(maxsize=1 << 14)
def stock_worth(stock: Ingredients, turns: int, each: float) -> float:
    """With `turns` left to brew in, and an `ingredient_worth` of `each`."""
    brewed = min(stock.total, turns * _INGREDIENTS_BREWED_IN_A_TURN)
    worth = brewed * each + (stock.total - brewed) * _SPARE_INGREDIENT
    if not turns:
        return worth
    glut = sum(min(n, _MOST_OF_A_KIND) * n for n in (stock.herb, stock.shroom, stock.crystal))
    return worth + stock.berry * _BERRY_PREMIUM - glut * _GLUT


def power_worth(state: State, seat: Seat, card: Creature) -> float:
    rounds = turns_left(state, seat) / len(state.dice_of(seat))
    worth = POWER_IN_A_ROUND.get(card.power.kind, 0.0) * rounds
    if card.power.kind == "kinship":
        kin = [other.season for other in state.active_creatures(seat) if other is not card]
        return worth * (0.3 + card.power.round_end_berries([*kin, card.season]))
    return worth


def training_worth(state: State, seat: Seat, card: Creature) -> float:
    """What a new Creature adds: its score, and its power unless that would have to be released."""
    numbers, holdings = state.ruleset.numbers, state.seats[seat]
    active = state.active_creatures(seat)
    power = power_worth(state, seat, card)
    if len(active) >= state.creature_limit(seat):
        power -= min(power, min((power_worth(state, seat, old) for old in active), default=power))
    homes = sum([card.season in state.ruleset.forests[f].seasons for f in holdings.forests])
    rivals = _creatures_of(state, holdings, (card.season,))
    rounds = numbers.rounds - state.round + 1
    paired = 1.0 if homes > rivals else _CHANCE_TO_PAIR_IN_A_ROUND * rounds / (1 + rivals - homes)
    return (
        numbers.lone_creature_points
        + min(paired, 1.0) * (numbers.paired_creature_points - numbers.lone_creature_points)
        + sum([old.power.points_for_training() for old in active])
        + power
    )


def forest_worth(state: State, seat: Seat, forest: Forest) -> float:
    numbers = state.ruleset.numbers
    has_tenant = _creatures_of(state, state.seats[seat], forest.seasons) > 0
    pairing = numbers.paired_creature_points - numbers.lone_creature_points
    homecomings = [c.power.points_for_claim(forest.seasons) for c in state.active_creatures(seat)]
    return forest.points + pairing * (0.8 if has_tenant else 0.4) + sum(homecomings)


def prospects(state: State) -> list[float]:
    """Each seat's score, and what it holds towards more. Dice on the board count for nothing."""
    points = scores(state)
    if state.over:
        return [score.total for score in points]
    return [
        score.total
        - score.ingredients
        + stock_worth(
            holdings.ingredients, turns_left(state, seat), ingredient_worth(state.ruleset)
        )
        + UNDRUNK_POTION * len(holdings.hand)
        + fsum([power_worth(state, seat, card) for card in state.active_creatures(seat)])
        for seat, (score, holdings) in enumerate(zip(points, state.seats, strict=True))
    ]


def _creatures_of(state: State, holdings: Holdings, seasons: tuple[str, ...]) -> int:
    cards = state.ruleset.creatures
    return sum([cards[c].season in seasons for c in holdings.creatures + holdings.released])
