"""Describes positions in numbers, by what the cards do and never by which cards they are.

So the same weights serve any ruleset. A move changes little, so each part is kept as bytes for the
next position that has it.
"""

from array import array
from collections.abc import Sequence
from functools import lru_cache
from itertools import filterfalse
from math import fsum
from typing import NamedTuple

import numpy as np

from brewhouse.bots import worth
from brewhouse.bots.learned.network import Array
from brewhouse.rules import (
    Character,
    ChoiceKind,
    Face,
    Holdings,
    Ingredients,
    Ruleset,
    Season,
    State,
)
from brewhouse.rules.pieces import FORAGE_FACES, SEAT_COUNTS
from brewhouse.rules.scoring import score

MOST_SEATS = max(SEAT_COUNTS)

_Ids = tuple[int, ...]
_Kind = ChoiceKind
_ON_THE_BOARD = (
    {_Kind.MOVE},
    {_Kind.SWAP},
    {_Kind.CHANGE, _Kind.REROLL},
    {_Kind.DISPEL},
    {_Kind.BANISH},
    {_Kind.RETURN, _Kind.HASTE},
)
_ASKED_OF_THE_BOARD = (*_ON_THE_BOARD, {_Kind.SCORCH}, {_Kind.SCORCH_FOREST}, {_Kind.CLAIM})
_ASKED_OTHERWISE = (
    _Kind.GATHER,
    _Kind.TRAIN,
    _Kind.RELEASE,
    _Kind.RESERVE,
    _Kind.TRADE,
    _Kind.BUY_POINTS,
)
_EACH_SEASON = [(season,) for season in Season]
_RICH = (Ingredients(berry=9), Ingredients(herb=9))
_FOREST_NUMBERS = 2 * MOST_SEATS + 8
_GAINS = 3

_kept = lru_cache(maxsize=1 << 12)


class Positions(NamedTuple):
    """The first axis of each is the position."""

    tactics: Array
    """By seat, what bears on the Forests. It starts with the pool by face, and the turn order."""
    means: Array
    """By seat, the rest of what it has."""
    standing: Array
    """By seat: its points with a guess at its stock's worth, and the share of its turns to come."""
    forests: Array
    """By Forest: each seat's top dice and covered dice, Element dice, empty spaces by symbol, those
    of them that train, and its size."""
    gains: Array
    """By seat and Forest: the points for claiming it, extra harvests, and scorchings."""
    table: Array

    @property
    def to_come(self) -> Array:
        """The share of the game's turns."""
        return np.asarray(self.standing[..., 1].mean(1, keepdims=True))


def describe(states: Sequence[State]) -> Positions:
    """The states have one ruleset and number of seats, and no hidden card."""
    ruleset, seats = states[0].ruleset, len(states[0].seats)
    cards, width = _cards(ruleset), ruleset.numbers.row_size(seats)
    parts = zip(*(_describe(cards, state, width) for state in states), strict=True)
    shapes = (seats,), (seats,), (seats,), (width,), (seats, width), ()
    return Positions(
        *(
            np.frombuffer(b"".join(part), np.float32).reshape(len(states), *shape, -1)
            for part, shape in zip(parts, shapes, strict=True)
        )
    )


class _Cards:
    """Stands for a ruleset in the keys of caches, where it is quicker to hash."""

    def __init__(self, ruleset: Ruleset) -> None:
        self.ruleset = ruleset
        self.dice = ruleset.numbers.forage_dice + ruleset.numbers.element_dice
        self.each = worth.ingredient_worth(ruleset)


_cards = lru_cache(maxsize=16)(_Cards)


def _describe(cards: _Cards, state: State, width: int) -> tuple[bytes, ...]:
    ruleset, stacks, count = cards.ruleset, state.stacks, len(state.seats)
    rounds = 0 if state.time_called else ruleset.numbers.rounds - state.round + (not state.dealt)
    placer = state.first_seat if state.turn_seat is None else state.turn_seat + state.placed
    village = tuple(filterfalse(stacks.__contains__, ruleset.village_space_ids[state.night]))
    shown = tuple(state.shown.values())
    tactics = means = standing = gains = b""
    for seat, held in enumerate(state.seats):
        faces, stock = tuple(map(state.faces.__getitem__, held.pool)), held.ingredients
        done = (state.placed, state.brewed, state.drank) if seat == state.turn_seat else None
        asked = tuple([choice.kind for choice in state.choices if choice.seat == seat])
        estate = cards, held.creatures, held.released, held.forests
        points, powers, dens = _estate(*estate, held.character)
        brewed, hand, potions = _potions(cards, held.hand, held.drunk)
        turn, other_choices = _turn((seat - placer) % count / count, done, asked)
        can_brew, brewing = _brewing(cards, stock, held.character, state.market, held.reserved)
        free = village + tuple(filterfalse(stacks.__contains__, dens))
        board_moves, outside = _outside(cards, state.night, free, faces)
        turns = rounds * cards.dice + len(faces) + bool(done and done[0] and not done[1])
        prospect = points + brewed + held.tokens + worth.stock_worth(stock, turns, cards.each)
        tactics += _pool(faces) + turn + hand + can_brew + board_moves
        means += powers + potions + other_choices + brewing + outside
        means += _buying(cards, held.creatures, stock) + _training(*estate, shown, rounds)
        means += _following((seat - state.first_seat) % count / count)
        standing += _floats(prospect, turns / (cards.dice * ruleset.numbers.rounds))
        gains += _gains(*estate, state.row, width)
    forests = b"".join(
        [
            _forest(
                cards, one, tuple(map(stacks.get, ruleset.forests[one].space_ids)), state.scorched
            )
            for one in state.row
        ]
    )
    settling = state.turn_seat is None
    table = _table(cards, count, rounds, state.night, not state.dealt, settling)
    return tactics, means, standing, forests.ljust(4 * _FOREST_NUMBERS * width, b"\0"), gains, table


def _floats(*numbers: float) -> bytes:
    return array("f", numbers).tobytes()


@_kept
def _table(cards: _Cards, seats: int, rounds: int, *flags: bool) -> bytes:
    return _floats(
        *flags,
        *(seats == count for count in SEAT_COUNTS),
        *(min(rounds, 3) == left for left in range(4)),
        cards.each - 1,
    )


@_kept
def _pool(faces: tuple[Face, ...]) -> bytes:
    return _floats(*map(faces.count, Face))


@_kept
def _following(place_in_round: float) -> bytes:
    return _floats(place_in_round, place_in_round == 0)


@_kept
def _turn(
    order: float, done: tuple[bool, bool, bool] | None, asked: tuple[ChoiceKind, ...]
) -> tuple[bytes, bytes]:
    to_do = [not each for each in done or (True, True, True)]
    on_the_board = (not kinds.isdisjoint(asked) for kinds in _ASKED_OF_THE_BOARD)
    return _floats(order, *to_do, *on_the_board), _floats(*map(asked.count, _ASKED_OTHERWISE))


@_kept
def _potions(cards: _Cards, hand: _Ids, drunk: _Ids) -> tuple[int, bytes, bytes]:
    potions = cards.ruleset.potions
    held = [sum(potions[one].power in kinds for one in hand) for kinds in _ON_THE_BOARD]
    return (
        sum(potions[one].points for one in hand + drunk),
        _floats(*(min(count, 3) ** 0.5 for count in held)),
        _floats(min(len(hand), 6) / 2, min(held[0], 4) / 2, min(held[1], 4) / 2),
    )


@_kept
def _brewing(
    cards: _Cards, stock: Ingredients, character: Character | None, market: _Ids, reserved: _Ids
) -> tuple[bytes, bytes]:
    """What it can brew, or nearly. The Alchemist's Berry is taken to count twice."""
    wild = stock.berry + (stock.berry and character is Character.ALCHEMIST)
    best, powers, own = [0, 0, 0], [], 0.0
    for one in market + reserved:
        card = cards.ruleset.potions[one]
        cost, short = card.cost, -wild
        for lack in (
            cost.herb - stock.herb,
            cost.shroom - stock.shroom,
            cost.crystal - stock.crystal,
        ):
            if lack > 0:
                short += lack
        if short <= 0:
            powers.append(card.power)
            short = 0
        if short < len(best) and card.points > best[short]:
            best[short] = card.points
        if one in reserved:
            own = max(own, card.points / (1 + short))
    kinds = sorted((stock.herb, stock.shroom, stock.crystal))
    return (
        _floats(
            _Kind.MOVE in powers,
            _Kind.SWAP in powers,
            min(stock.berry, 3) / 2,
            min(stock.total, 6) / 4,
            character is Character.WARDEN and stock.berry >= cards.ruleset.numbers.warden_price,
            character is Character.CLIMBER and stock.berry > 0,
        ),
        _floats(
            best[0] / 3,
            max(best[:2]) / 3,
            max(best) / 3,
            min(len(powers), 3) / 2,
            min(len(reserved), 3),
            own / 3,
            *(min(count, 12) / 3 for count in (*kinds, stock.berry)),
            kinds[0] > 0,
            stock.berry > 0,
        ),
    )


@_kept
def _outside(
    cards: _Cards, night: bool, free: _Ids, faces: tuple[Face, ...]
) -> tuple[bytes, bytes]:
    """What its dice can do in the Village and on its Creatures."""
    ruleset = cards.ruleset
    village = ruleset.night if night else ruleset.day
    limited = [s for s in map(ruleset.spaces.__getitem__, free) if set(s.faces) & set(faces)]
    spaces = limited + [space for space in village if space.unlimited and faces]
    choices = [choice for space in spaces for choice in space.choices]
    return (
        _floats(
            any(space.clears_elements for space in spaces),
            _Kind.MOVE in choices,
            _Kind.SCORCH_FOREST in choices,
        ),
        _floats(
            max((space.gives.total for space in spaces), default=0) / 3,
            sum(space.gives.berry for space in limited) / 3,
            sum(space.gives.total for space in limited if space.creature) / 3,
            _Kind.TRAIN in choices,
        ),
    )


@_kept
def _estate(
    cards: _Cards, creatures: _Ids, released: _Ids, forests: _Ids, character: Character | None
) -> tuple[int, bytes, _Ids]:
    """Its points from Creatures and Forests, what those can do, and the spaces on them."""
    ruleset, numbers = cards.ruleset, cards.ruleset.numbers
    active = [ruleset.creatures[one] for one in creatures]
    powers, seasons = [card.power for card in active], [card.season for card in active]
    dens = [card.space for card in active if card.space]
    points = score(ruleset, Holdings(creatures=creatures, released=released, forests=forests))
    trained = [ruleset.creatures[one].season for one in creatures + released]
    bonus = points.creatures - len(trained) * numbers.lone_creature_points
    pairs = bonus / (numbers.paired_creature_points - numbers.lone_creature_points or 1)
    usual = sorted(worth.POWER_IN_A_ROUND.get(power.kind, 0.0) for power in powers)
    room = numbers.creature_limit + (character is Character.TAMER) - len(active)
    described = _floats(
        *(character is one for one in Character),
        min(len(trained) - pairs, 8) / 3,
        min(len(forests) - pairs, 4),
        len(set(trained)) / 3,
        max(min(room, 4), 0) / 2,
        room < 0,
        min(usual, default=0) * (room <= 0),
        fsum(usual) / 3,
        sum(power.points_for_brew() for power in powers),
        sum(power.points_for_training() for power in powers),
        sum(power.round_end_berries(seasons) for power in powers),
        sum(power.berries_instead_of_training() for power in powers),
        sum(power.berries_for_first_scorch() for power in powers),
        sum(power.ripens() is not None for power in powers),
        any(power.die_turns() for power in powers),
        sum(power.choice_after_village() is _Kind.SCORCH for power in powers),
        sum(power.choice_after_village() is _Kind.GATHER for power in powers),
        sum(power.extra_harvest(one) for power in powers for one in _EACH_SEASON),
        sum(bool(power.choice_after_forest(one)) for power in powers for one in _EACH_SEASON),
        sum(power.points_for_claim(one) for power in powers for one in _EACH_SEASON) / 2,
        *(_best_offers(cards, creatures, stock) / 4 for stock in _RICH),
        sum(den.gives.total for den in dens if Face.LEAF in den.faces) / 3,
        sum(den.gives.total for den in dens if Face.FIRE in den.faces) / 3,
        sum(len(den.choices) for den in dens),
    )
    return points.total, described, tuple(den.id for den in dens)


def _best_offers(cards: _Cards, creatures: _Ids, stock: Ingredients) -> int:
    powers = (cards.ruleset.creatures[one].power for one in creatures)
    return sum(
        max((o.points for o in power.round_end_offers(stock)), default=0) for power in powers
    )


@_kept
def _buying(cards: _Cards, creatures: _Ids, stock: Ingredients) -> bytes:
    return _floats(_best_offers(cards, creatures, stock) / 4)


@_kept
def _points(cards: _Cards, creatures: _Ids, forests: _Ids) -> int:
    return score(cards.ruleset, Holdings(creatures=creatures, forests=forests)).total


@_kept
def _training(
    cards: _Cards, creatures: _Ids, released: _Ids, forests: _Ids, shown: _Ids, rounds: int
) -> bytes:
    """The best of the Creatures on show, by a rough guess."""
    trained = creatures + released
    now, worths = _points(cards, trained, forests), [0.0]
    for one in shown:
        power = worth.POWER_IN_A_ROUND.get(cards.ruleset.creatures[one].power.kind, 0.0)
        worths.append(_points(cards, (*trained, one), forests) - now + power * (rounds + 0.5))
    return _floats(max(worths) / 5)


@_kept
def _gains(
    cards: _Cards, creatures: _Ids, released: _Ids, forests: _Ids, row: _Ids, width: int
) -> bytes:
    trained, numbers = creatures + released, list[float]()
    powers = [cards.ruleset.creatures[one].power for one in creatures]
    for one in row:
        seasons = cards.ruleset.forests[one].seasons
        prize = _points(cards, trained, (*forests, one)) - _points(cards, trained, forests)
        numbers += (
            prize + sum(power.points_for_claim(seasons) for power in powers),
            sum(power.extra_harvest(seasons) for power in powers),
            sum(bool(power.choice_after_forest(seasons)) for power in powers),
        )
    return _floats(*numbers).ljust(4 * _GAINS * width, b"\0")


@_kept
def _forest(
    cards: _Cards, forest: int, stacks: tuple[_Ids | None, ...], scorched: frozenset[int]
) -> bytes:
    spaces, owner = cards.ruleset.forests[forest].spaces, cards.ruleset.owner
    tops = [owner(stack[-1]) for stack in stacks if stack]
    covered = [owner(die) for stack in stacks if stack for die in stack[:-1]]
    empty = [s for s, stack in zip(spaces, stacks, strict=True) if not (stack or s.id in scorched)]
    symbols = [space.faces[0] for space in empty]
    training = [space.faces[0] for space in empty if space.choices]
    return _floats(
        *map(tops.count, range(MOST_SEATS)),
        *map(covered.count, range(MOST_SEATS)),
        tops.count(None),
        *map(symbols.count, FORAGE_FACES),
        *map(training.count, FORAGE_FACES),
        len(spaces),
    )
