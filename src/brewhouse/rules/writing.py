"""Writes a ruleset as a TOML file that needs no other, and has the same hash."""

import json
from typing import Any

import msgspec

from brewhouse.rules.ruleset import Ruleset
from brewhouse.rules.schema import CARD_KINDS, Document


def tree_of(ruleset: Ruleset) -> dict[str, Any]:
    """Its content, with the fields in the order of the manual."""
    document = msgspec.json.decode(ruleset.content, type=Document)
    return dict(json.loads(msgspec.json.encode(document)))


def as_toml(ruleset: Ruleset) -> str:
    tree = tree_of(ruleset)
    lines = [_line(field, tree[field]) for field in ("format", "name", "description")]
    lines += [f"\n{_line(cards, tree[cards])}" for cards in CARD_KINDS]
    for section in ("numbers", "village"):
        lines += [f"\n[{section}]", *(_line(*pair) for pair in tree[section].items())]
    return "\n".join(lines) + "\n"


def inline(value: Any) -> str:
    """A value on one line. JSON spells a ruleset's numbers and text as TOML does."""
    if isinstance(value, dict):
        pairs = ", ".join(f"{key} = {inline(item)}" for key, item in value.items())
        return f"{{ {pairs} }}" if pairs else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(inline, value))}]"
    return json.dumps(value, ensure_ascii=False)


def _line(field: str, value: Any) -> str:
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return "".join([f"{field} = [\n", *(f"  {inline(item)},\n" for item in value), "]"])
    return f"{field} = {inline(value)}"
