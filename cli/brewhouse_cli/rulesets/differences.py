"""How two rulesets differ, a line for each thing."""

from collections import defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Any, TypeAlias

from brewhouse.rules import Ruleset
from brewhouse.rules.schema import CARD_KINDS, SIDES
from brewhouse.rules.writing import inline, tree_of

Table: TypeAlias = dict[str, Any]


def differences(first: Ruleset, second: Ruleset) -> Iterator[str]:
    old, new = tree_of(first), tree_of(second)
    yield from _fields(*({key: t[key] for key in ("name", "description")} for t in (old, new)))
    yield from (f"numbers.{change}" for change in _fields(old["numbers"], new["numbers"]))
    for side in SIDES:
        yield from _spaces(side.title(), old["village"][side], new["village"][side])
    for cards, kind in CARD_KINDS.items():
        yield from _cards(kind, old[cards], new[cards])


def _fields(old: Table, new: Table) -> Iterator[str]:
    for key, value in old.items():
        if value != new[key]:
            yield f"{key}: {inline(value)} -> {inline(new[key])}"


def _item(title: str, old: Table | None, new: Table | None) -> Iterator[str]:
    if old and new:
        yield from (f"{title}, {change}" for change in _fields(old, new))
    else:
        fields = {key: value for key, value in (old or new or {}).items() if key != "name"}
        yield f"{title} {'removed' if old else 'added'}: {inline(fields)}"


def _spaces(side: str, old: list[Table], new: list[Table]) -> Iterator[str]:
    """Spaces have no names, so they are lined up as a text's lines are."""
    matcher = SequenceMatcher(None, list(map(inline, old)), list(map(inline, new)))
    for _, start, end, new_start, new_end in matcher.get_opcodes():
        for offset, pair in enumerate(zip_longest(old[start:end], new[new_start:new_end]), 1):
            yield from _item(f"{side} space {(start if pair[0] else new_start) + offset}", *pair)


def _cards(kind: str, old: list[Table], new: list[Table]) -> Iterator[str]:
    before, after = _by_name(old), _by_name(new)
    lines: list[str] = []
    for name in before | after:
        title, were, are = f'{kind} "{name}"', before.get(name, []), after.get(name, [])
        for pair in zip(were or [None], are or [None], strict=False):
            lines += _item(title, *pair)
        if len(were) != len(are) and max(len(were), len(are)) > 1:
            lines.append(f"{title}, copies: {len(were)} -> {len(are)}")
    yield from dict.fromkeys(lines)
    if old != new and not lines:
        yield f"The {kind}s are the same, in another order."


def _by_name(cards: list[Table]) -> dict[str, list[Any]]:
    found = defaultdict(list)
    for card in cards:
        found[card["name"]].append(card)
    return found
