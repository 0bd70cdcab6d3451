"""Where the rules get their luck."""

from collections.abc import Sequence
from typing import Protocol, TypeVar

T = TypeVar("T")


class Chance(Protocol):
    def draw(self, label: str, sides: int) -> int:
        """A number from 0 to `sides` - 1, each as likely as another.

        `label` says what is drawn, and never repeats in a game. It is one of `first-seat`,
        `character/SEAT`, `forest/N`, `potion/N`, `creature/SEASON/N` and `roll/ROUND/SEAT/DIE/R`.
        N is how many cards were drawn from that deck before. R is 0 for the roll that starts a
        round, and otherwise says which of the game's rerolls this is.
        """
        ...


def pick(chance: Chance, label: str, options: Sequence[T]) -> T:
    return options[chance.draw(label, len(options))]
