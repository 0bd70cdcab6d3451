"""What the expert makes of a position, or of a move that was played.

Each call takes some tens of milliseconds, and has no clock, so it gives the same answer each time.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from brewhouse.bots.expert import ROOT_WIDTH, tree_for
from brewhouse.bots.learned.evaluation import trained
from brewhouse.bots.learned.options import Future, shortlist
from brewhouse.bots.learned.tree import Tree
from brewhouse.rules import Action, State, foresee, legal_actions

_STEPS_TO_CHOOSE = 8
_GUESSES = 3
_STEPS_TO_WEIGH = 4
_FUTURES = 8
_SLIP = 0.7
"""In VP. An action that seems this near the best is not looked into."""


@dataclass(frozen=True)
class Suggestion:
    action: Action
    win_chance: float


@dataclass(frozen=True)
class Mistake:
    better_action: Action
    cost: float
    """How much more of a chance of winning the better action gave."""


def suggestions(seen: State, count: int = 3) -> list[Suggestion]:
    """For the seat to act, best first. `seen` is what it sees."""
    tree = tree_for(seen, shortlist(seen, legal_actions(seen), ROOT_WIDTH), 0)
    for _ in range(4 * _STEPS_TO_CHOOSE):
        tree.grow()
    return sorted(_weighed(seen, tree.best()[:count]), key=lambda one: -one.win_chance)


def mistake_in(seen: State, played: Action) -> Mistake | None:
    """None if the expert finds nothing better, from what the seat saw when it played."""
    options = dict.fromkeys([*shortlist(seen, legal_actions(seen), ROOT_WIDTH), played])
    if len(options) == 1:
        return None
    tree = tree_for(seen, list(options), 0)
    for step in range(_STEPS_TO_CHOOSE):
        tree.grow(played if step % 4 == 3 else None)
    best, children = tree.best()[0], tree.root.children
    if children[best].worth - children[played].worth < _SLIP:
        return None
    better, worse = _weighed(seen, [best, played])
    cost = better.win_chance - worse.win_chance
    return Mistake(best, cost) if cost > 0 else None


def win_chances(state: State, departed: Sequence[int] = ()) -> list[float]:
    """By seat, for one who sees every hand. They add up to 1. A seat that has left has none."""
    return _chances_in([state], departed)[0]


def luck_in(
    before: State, action: Action, after: State, departed: Sequence[int] = ()
) -> list[float]:
    """By seat: how much the action's rolls and draws gave it, beyond what was to be expected.

    Empty if it had none.
    """
    if not foresee(before, action).draws:
        return []
    futures = [Future(seed).after(before, action) for seed in range(_FUTURES)]
    expected = map(fmean, zip(*_chances_in(futures, departed), strict=True))
    return [got - due for got, due in zip(win_chances(after, departed), expected, strict=True)]


def _chances_in(states: Sequence[State], departed: Sequence[int]) -> list[list[float]]:
    leads = trained().of(states)
    for at, state in enumerate(states):
        if _is_last_lap(state):
            leads[at] = _played_out(state)
    leads[:, list(departed)] = -math.inf
    return list(map(trained().chances, states, leads))


def _is_last_lap(state: State) -> bool:
    dice = sum(len(holdings.pool) for holdings in state.seats)
    return state.to_act is not None and not state.forest_deck and dice <= len(state.seats)


def _played_out(state: State) -> list[float]:
    """So near the end, a search sees what is settled, where the evaluation only guesses."""
    tree = Tree(trained(), state, Future(0), shortlist(state, legal_actions(state), ROOT_WIDTH))
    for _ in range(2 * _STEPS_TO_CHOOSE):
        tree.grow()
    return tree.root.leads


def _weighed(seen: State, options: Sequence[Action]) -> list[Suggestion]:
    """Each is searched alike, and under other guesses than the one that it was picked by."""
    chances: dict[Action, list[float]] = {action: [] for action in options}
    for guess in range(1, _GUESSES + 1):
        tree = tree_for(seen, options, guess)
        for action in options:
            for _ in range(_STEPS_TO_WEIGH):
                tree.grow(action)
            chances[action].append(tree.chances_after(action)[seen.to_act or 0])
    return [Suggestion(action, fmean(some)) for action, some in chances.items()]
