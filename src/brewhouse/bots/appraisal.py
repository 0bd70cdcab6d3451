"""Estimates what each action gains, in VP, without playing it."""

from collections.abc import Sequence
from itertools import compress
from math import fsum
from statistics import fmean

from brewhouse.bots import worth
from brewhouse.bots.contest import ELEMENT, EMPTY, SCORCHED, Contest, Top
from brewhouse.rules import (
    Action,
    Choice,
    ChoiceKind,
    Face,
    Ingredient,
    Ingredients,
    Space,
    State,
    actions,
)
from brewhouse.rules.choices import answers
from brewhouse.rules.pieces import (
    FORAGE_FACES,
    DieId,
    ForestId,
    PotionId,
    Seat,
    SpaceId,
    faces_of_die_showing,
)
from brewhouse.rules.placing import replaces_a_die, reward_of
from brewhouse.rules.scorching import scorchable_in

_NOT_NOW = -100.0
"""For what is better done at another point of the turn."""

_SAVED_FOR_LATER = {Face.FIRE: 1.1, Face.WIND: 2.0, Face.WATER: 0.9}
"""An Element die can go almost anywhere, so it loses less by waiting than a Forage die does."""
_ELEMENT_DIE = {Face.WATER: 3.3, Face.WIND: 6.0, Face.FIRE: 2.0}
_MINOR_CHOICE = 0.2
_BEFORE_PLACING = (ChoiceKind.CHANGE, ChoiceKind.REROLL)


def appraise(state: State, options: Sequence[Action]) -> list[float]:
    """What each of the legal `options` gains for the seat to act. Doing nothing gains 0."""
    seat = state.to_act
    if seat is None:
        raise ValueError("Nobody is to act.")
    gains = list(map(_Appraisal(state, seat).gain, options))
    if state.placed or state.choices:
        return gains
    # Whatever a seat does before it places, it still has its best placement to come.
    placing = [isinstance(action, actions.Place) for action in options]
    to_come = max(compress(gains, placing), default=0.0)
    return [gain if now else gain + to_come for gain, now in zip(gains, placing, strict=True)]


class _Appraisal:
    def __init__(self, state: State, seat: Seat) -> None:
        self.state = state
        self.seat = seat
        self.holdings = state.seats[seat]
        self.creatures = state.active_creatures(seat)
        self.contest = Contest(state, seat)
        self.turns = worth.turns_left(state, seat)
        self.each = worth.ingredient_worth(state.ruleset)
        self.stock = worth.stock_worth(self.holdings.ingredients, self.turns, self.each)
        self._moves: dict[tuple[DieId, ForestId | None], float] = {}
        self._choices: dict[ChoiceKind, float] = {}
        self._faces = _ELEMENT_DIE.copy()

    def gain(self, action: Action) -> float:
        state, seat = self.state, self.seat
        match action:
            case actions.Place():
                return self._placing(action)
            case actions.Move(die, space):
                return self._moving(die, space)
            case actions.Brew(potion, payment):
                return self._brewing(potion, payment)
            case actions.Drink(potion):
                return self._drinking(potion)
            case actions.Swap(die, other):
                return self.contest.gain(
                    self._exchanging(die, other) | self._exchanging(other, die)
                )
            case actions.Train(creature):
                return worth.training_worth(state, seat, state.ruleset.creatures[creature])
            case actions.Release(creature):
                return -worth.power_worth(state, seat, state.ruleset.creatures[creature])
            case actions.Take(ingredient):
                return self._getting(Ingredients.of(ingredient))
            case actions.Trade(give, take):
                return self._getting(Ingredients.of(take) - Ingredients.of(give))
            case actions.Reserve(potion):
                return worth.RESERVED_POTION / (1 + self._shortfall(potion))
            case actions.Scorch(space):
                return self.contest.gain({space: SCORCHED})
            case actions.ScorchForest(forest):
                return self.contest.gain(dict.fromkeys(scorchable_in(state, forest), SCORCHED))
            case actions.TurnDie(face, to_face):
                return self._face(to_face) - self._face(face)
            case actions.Reroll(dice):
                return fsum([self._rerolling(state.faces[die]) for die in dice])
            case actions.SetAside(die):
                return self.contest.gain(self._lifting(die))
            case actions.TakeBack(die):
                return self.contest.gain(self._lifting(die)) + worth.DIE
            case actions.Claim(forest):
                price = Ingredients(berry=-state.ruleset.numbers.warden_price)
                prize = worth.forest_worth(state, seat, state.ruleset.forests[forest])
                return prize + self._getting(price)
            case actions.BuyPoints(payment, points):
                return points + self._getting(Ingredients() - payment)
        return 0.0

    def _placing(self, action: actions.Place) -> float:
        state = self.state
        space = state.ruleset.spaces[action.space]
        gives, choices = reward_of(state, action)
        if gives.total:
            gives += self._harvest(space)
        if action.pay is not None:
            gives -= Ingredients.of(action.pay)
        gain = self._getting(gives) + fsum(map(self._choosing, choices))

        if space.forest is not None:
            gain += self.contest.gain(
                {space.id: self.seat if action.face in FORAGE_FACES else ELEMENT}
            )
            if replaces_a_die(state, action):
                gain += worth.DIE
        elif space.creature is None:
            for card in self.creatures:
                if kind := card.power.choice_after_village():
                    gain += self._choosing(kind)
        if space.clears_elements:
            gain += self._clearing()
        if len(self.holdings.pool) > 1:
            gain -= _SAVED_FOR_LATER.get(action.face, 0.0)
        return gain

    def _harvest(self, space: Space) -> Ingredients:
        if space.forest is None or space.ingredient is None or not self.creatures:
            return Ingredients()
        seasons = self.state.ruleset.forests[space.forest].seasons
        extra = sum([card.power.extra_harvest(seasons) for card in self.creatures])
        return Ingredients.of(space.ingredient, extra)

    def _moving(self, die: DieId, space: SpaceId) -> float:
        # A Move gives no reward, so all the spaces of a Forest are alike.
        key = die, self.state.ruleset.spaces[space].forest
        if key not in self._moves:
            tops = self._lifting(die) | {space: self.contest.colour(die)}
            self._moves[key] = self.contest.gain(tops)
        return self._moves[key]

    def _brewing(self, potion: PotionId, payment: Ingredients) -> float:
        if not self.state.placed:
            return _NOT_NOW
        points = self.state.ruleset.potions[potion].points
        tips = sum([card.power.points_for_brew() for card in self.creatures])
        left = worth.stock_worth(self.holdings.ingredients - payment, self.turns - 1, self.each)
        return points + tips + worth.UNDRUNK_POTION + left - self.stock

    def _drinking(self, potion: PotionId) -> float:
        power = self.state.ruleset.potions[potion].power
        if self.state.placed == (power in _BEFORE_PLACING):
            return _NOT_NOW
        gain = worth.DIE if power is ChoiceKind.HASTE else self._choosing(power)
        return gain - worth.UNDRUNK_POTION if self.turns > len(self.holdings.hand) else gain

    def _choosing(self, kind: ChoiceKind) -> float:
        """What the best answer to a choice would gain."""
        if kind not in self._choices:
            if kind in (ChoiceKind.RESERVE, ChoiceKind.TRADE):
                self._choices[kind] = _MINOR_CHOICE
            else:
                options = answers(self.state, Choice(kind, self.seat))
                self._choices[kind] = max(map(self.gain, options), default=0.0)
        return self._choices[kind]

    def _getting(self, change: Ingredients) -> float:
        stock = self.holdings.ingredients + change
        return worth.stock_worth(stock, self.turns, self.each) - self.stock

    def _shortfall(self, potion: PotionId) -> int:
        cost, stock = self.state.ruleset.potions[potion].cost, self.holdings.ingredients
        return sum([max(0, cost.count(kind) - stock.count(kind)) for kind in Ingredient])

    def _face(self, face: Face) -> float:
        """Roughly what a die in the pool is worth, showing this face."""
        if face not in self._faces:
            openings = [space for space in self.state.empty_forest_spaces() if face in space.faces]
            claims = [self.contest.gain({space.id: self.seat}) for space in openings]
            self._faces[face] = max(claims, default=0.0)
        return self._faces[face]

    def _rerolling(self, face: Face) -> float:
        return fmean(map(self._face, faces_of_die_showing(face))) - self._face(face)

    def _lifting(self, die: DieId) -> dict[SpaceId, Top]:
        space = self.state.space_of(die)
        return {space: self._top_of([d for d in self.state.stacks[space] if d != die])}

    def _exchanging(self, die: DieId, other: DieId) -> dict[SpaceId, Top]:
        space = self.state.space_of(die)
        return {space: self.contest.colour(other)} if self.state.stacks[space][-1] == die else {}

    def _clearing(self) -> float:
        colour = self.contest.colour
        return self.contest.gain(
            {
                space: self._top_of([die for die in stack if colour(die) != ELEMENT])
                for space, stack in self.state.stacks.items()
            }
        )

    def _top_of(self, stack: Sequence[DieId]) -> Top:
        return self.contest.colour(stack[-1]) if stack else EMPTY
