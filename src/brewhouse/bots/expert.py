"""The strongest level."""

import time
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass

from brewhouse.bots.learned.evaluation import trained
from brewhouse.bots.learned.options import Future, shortlist
from brewhouse.bots.learned.tree import Tree
from brewhouse.bots.seeded_chance import SeededChance, random_for_move
from brewhouse.rules import Action, State, guess_hidden

ROOT_WIDTH = 16
_TIME_IN_HAND = 0.15
_CLEAR_LEAD = 12.0
"""An action is plainly best when its lead in VP, times the root of the steps taken, is this."""


@dataclass(frozen=True)
class ExpertBot:
    """Searches to the end of the round at most, with an evaluation learned from self-play.

    It stops after `steps`, each of which looks at one position's actions, or after `think_seconds`
    on `clock`. Until the time runs out, its move depends only on what its seat sees.
    """

    _: KW_ONLY
    think_seconds: float = 1.0
    steps: int = 600
    clock: Callable[[], float] = time.monotonic

    def choose(self, state: State, actions: Sequence[Action]) -> Action:
        deadline = self.clock() + self.think_seconds * (1 - _TIME_IN_HAND)
        if len(actions) == 1:
            return actions[0]
        tree = tree_for(state, shortlist(state, actions, ROOT_WIDTH), 0)
        root = tree.root
        while root.visits < self.steps and not root.closed and self.clock() < deadline:
            *_, second, best = sorted([-1e9, *(child.worth for child in root.children.values())])
            if (best - second) * root.visits**0.5 > _CLEAR_LEAD:
                break
            tree.grow()
        return tree.best()[0]


def tree_for(seen: State, options: Sequence[Action], guess: int) -> Tree:
    """Each `guess` is another deal of the hidden cards, and another fall of those to come."""
    seed = random_for_move(guess, seen).getrandbits(32)
    state = guess_hidden(seen, SeededChance(seed))
    return Tree(trained(), state, Future(seed), options)
