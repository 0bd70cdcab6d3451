"""What it takes to be a bot."""

from collections.abc import Sequence
from typing import Protocol

from brewhouse.rules import Action, State


class Bot(Protocol):
    def choose(self, state: State, actions: Sequence[Action]) -> Action:
        """One of `actions`, which are the legal actions of `state.to_act` and never empty.

        `state` is what that seat sees (`State.seen_by`). It is the bot's own copy.
        """
        ...
