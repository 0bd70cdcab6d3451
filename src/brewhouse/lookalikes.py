"""Private: which names a reader would take for one, by the rules of Unicode's UTS 39."""

from functools import lru_cache
from typing import Generic, TypeVar

import icu

T = TypeVar("T")

_CHECKER = icu.SpoofChecker()
_CASELESS = icu.Normalizer2.getNFKCCasefoldInstance()


def skeleton(text: str) -> str:
    """The same for texts that look the same. It is not fit to show: "m" gives "rn"."""
    return " ".join(_CHECKER.getSkeleton(0, text).split())


def unmasked(text: str) -> str:
    """The text with each character outside ASCII replaced by what it looks like.

    This is for finding a word inside a name, where a skeleton would find "corn" in "Malcom".
    """
    foreign = (character for character in set(text) if not character.isascii())
    return text.translate({ord(each): _CHECKER.getSkeleton(0, each) for each in foreign})


class NameIndex(Generic[T]):
    """Finds who has a name that looks like a given one, as typed or with case ignored."""

    def __init__(self) -> None:
        self._holders: dict[tuple[bool, str], list[T]] = {}

    def add(self, name: str, holder: T) -> None:
        for key in _keys(name):
            self._holders.setdefault(key, []).append(holder)

    def like(self, name: str) -> list[T]:
        """A holder may be listed twice."""
        return [holder for key in _keys(name) for holder in self._holders.get(key, ())]


# Each newcomer to a tournament is compared with the whole field.
@lru_cache(maxsize=16_384)
def _keys(name: str) -> tuple[tuple[bool, str], ...]:
    # One key for both would chain "i" to "I" to "l" to "L", and take Ian for Lan.
    return (False, skeleton(name)), (True, skeleton(_CASELESS.normalize(name)))
