"""Copies that are cheap enough to make for each move."""

from typing import TypeVar

_T = TypeVar("_T")


def shallow_copy(original: _T) -> _T:
    """What `copy.copy` gives for a plain object, which it takes five times as long to find."""
    twin = object.__new__(type(original))
    twin.__dict__ = original.__dict__.copy()
    return twin
