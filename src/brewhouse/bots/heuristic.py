"""The level that plays what looks best now."""

from collections.abc import Sequence
from dataclasses import dataclass

from brewhouse.bots.appraisal import appraise
from brewhouse.bots.seeded_chance import random_for_move
from brewhouse.rules import Action, State


@dataclass(frozen=True)
class HeuristicBot:
    """Plays the action that looks worth the most points now. The seed only breaks ties."""

    seed: int = 0

    def choose(self, state: State, actions: Sequence[Action]) -> Action:
        gains = appraise(state, actions)
        most = max(gains)
        best = [action for action, gain in zip(actions, gains, strict=True) if gain == most]
        return best[0] if len(best) == 1 else random_for_move(self.seed, state).choice(best)
