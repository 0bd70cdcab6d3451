"""A random source that gives the same numbers for ever, which `random` doesn't promise."""

import hashlib
import struct
from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import TypeVar

T = TypeVar("T")

_BLOCK = struct.Struct(">256Q")


class Draws:
    """64-bit words of SHAKE-256 over a seed, a label and a block counter."""

    def __init__(self, seed: bytes, label: str) -> None:
        self._words = _words(hashlib.sha256(seed).digest() + label.encode())

    def below(self, bound: int) -> int:
        """A number from 0 to `bound - 1`. For a bound of a few thousand the bias is about 2^-52."""
        return next(self._words) % bound

    def choice(self, options: Sequence[T]) -> T:
        return options[self.below(len(options))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        order = list(items)
        for last in range(len(order) - 1, 0, -1):
            other = self.below(last + 1)
            order[last], order[other] = order[other], order[last]
        return order


def _words(key: bytes) -> Iterator[int]:
    for block in count():
        yield from _BLOCK.unpack(hashlib.shake_256(key + block.to_bytes(8)).digest(_BLOCK.size))
