"""The actions that are worth evaluating, and the position that each leads to."""

import zlib
from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from brewhouse.bots.appraisal import appraise
from brewhouse.rules import Action, State, actions, advance


def shortlist(state: State, legal: Sequence[Action], size: int) -> list[Action]:
    """The heuristic's favourites, and its best of every other sort, however poor it finds them."""
    if len(legal) <= size // 2:
        return list(legal)
    if not (state.placed or state.choices):
        # Brewing first gains nothing over brewing afterwards, unless it is to drink first too.
        legal = [action for action in legal if not isinstance(action, actions.Brew)]
    ranked = sorted(zip(appraise(state, legal), legal, strict=True), key=lambda pair: -pair[0])
    chosen, sorts, effects = [], set[Hashable](), set[Hashable]()
    for gain, action in ranked:
        sort, effect = _sort_of(state, action), _effect_of(state, action, gain)
        if sort not in sorts or (effect not in effects and len(effects) < size):
            chosen.append(action)
            sorts.add(sort)
            effects.add(effect)
    return chosen


def _sort_of(state: State, action: Action) -> Hashable:
    match action:
        case actions.Place(space=space):
            printed = state.ruleset.spaces[space]
            return (printed.forest, bool(printed.choices)) if printed.forest else space
        case actions.Brew(potion=potion):
            return actions.Brew, potion
        case actions.Drink(potion=potion):
            return state.ruleset.potions[potion].power
        case actions.Scorch(space=space) | actions.Move(space=space):
            return type(action), state.ruleset.spaces[space].forest
        case actions.Swap() | actions.Reroll():
            return type(action)
    return action


def _effect_of(state: State, action: Action, gain: float) -> Hashable:
    """Actions that have the same are nearly always one move."""
    match action:
        case actions.Place(face, space):
            printed = state.ruleset.spaces[space]
            return face, printed.forest or -space, printed.ingredient, gain
        case actions.Brew(potion, payment):
            return potion, payment.total
        case actions.Drink() | actions.Move():
            return _sort_of(state, action), gain
        case actions.Swap() | actions.Reroll():
            return gain
    return action


class _NewRoundError(Exception):
    pass


@dataclass(frozen=True)
class Future:
    """One way for the cards to fall, which is the same whatever is played.

    It ends where a round would be dealt, since the evaluation allows for that luck better than one
    deal could.
    """

    seed: int

    def draw(self, label: str, sides: int) -> int:
        if label.startswith("forest/"):
            raise _NewRoundError
        return (zlib.crc32(label.encode(), self.seed) * 0x9E3779B1 >> 20) % sides

    def after(self, state: State, action: Action) -> State:
        """Nobody is to act in it if the round is over."""
        state = state.copy()
        with suppress(_NewRoundError):
            advance(state, action, self, (action,))
        return state
