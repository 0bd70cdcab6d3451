"""Finds and words the first difference between two JSON values."""

import json
from itertools import zip_longest
from typing import Any, NamedTuple

_SHOWN_CHARACTERS = 120
_NOTHING = object()


class Difference(NamedTuple):
    path: str
    found: str
    expected: str


def first_difference(found: Any, expected: Any, path: str = "") -> Difference | None:
    """It goes no deeper than `expected` does, so `found` may come from anywhere."""
    if isinstance(found, dict) and isinstance(expected, dict):
        parts = [
            (found.get(name, _NOTHING), expected.get(name, _NOTHING), f"{path}.{name}")
            for name in expected | found
        ]
    elif isinstance(found, list) and isinstance(expected, list):
        pairs = zip_longest(found, expected, fillvalue=_NOTHING)
        parts = [(one, other, f"{path}[{index}]") for index, (one, other) in enumerate(pairs)]
    elif found == expected:
        return None
    else:
        return Difference(shortened(path.lstrip(".")), _shown(found), _shown(expected))
    return next(filter(None, (first_difference(*part) for part in parts)), None)


def shortened(text: str) -> str:
    """`text`, cut to a length that suits a message."""
    return text if len(text) <= _SHOWN_CHARACTERS else text[:_SHOWN_CHARACTERS] + "..."


def _shown(value: Any) -> str:
    try:
        return "nothing" if value is _NOTHING else shortened(json.dumps(value))
    except RecursionError:
        return "something deeply nested"
