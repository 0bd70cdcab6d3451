"""The weakest level."""

from collections.abc import Sequence
from dataclasses import dataclass

from brewhouse.bots.seeded_chance import random_for_move
from brewhouse.rules import Action, State


@dataclass(frozen=True)
class RandomBot:
    """Plays any legal action, each as likely as another."""

    seed: int = 0

    def choose(self, state: State, actions: Sequence[Action]) -> Action:
        return random_for_move(self.seed, state).choice(actions)
