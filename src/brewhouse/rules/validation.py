"""Finds all that is wrong with a ruleset document, and says where in its author's terms."""

import re
from collections.abc import Iterable, Iterator
from difflib import get_close_matches
from functools import cache
from typing import Annotated, Any, TypeAlias, get_args, get_origin

import msgspec
from msgspec import Struct, inspect
from msgspec.structs import FieldInfo

from brewhouse.rules.errors import RulesetError
from brewhouse.rules.pieces import SEAT_COUNTS
from brewhouse.rules.powers import AnyPower
from brewhouse.rules.schema import (
    CARD_KINDS,
    EDITS,
    FORMAT,
    MAX_COST,
    SIDES,
    Document,
    ForestCard,
    Numbers,
    PotionCard,
    VillageSpace,
)
from brewhouse.terminal import printable

Place: TypeAlias = tuple[str | int, ...]
"""The keys and indexes that lead to a value."""
Fault: TypeAlias = tuple[Place, str]

_POWERS = {power.__name__.lower(): power for power in get_args(AnyPower)}
_NAME_RULE = "expected up to 40 lower-case letters, digits, - and _"
_PLAIN_WORDS = {
    "Invalid enum value": "unknown value",
    "Expected": "expected",
    "`int`": "a whole number",
    "`float`": "a decimal number",
    "`str`": "text",
    "`bool`": "true or false",
    "`array`": "a list",
    "`object`": "a table",
}


def checked(tree: Any) -> Document:
    """The document that parsed TOML or JSON describes, if games can be played with it."""
    for fault in faults(tree):
        raise RulesetError(fault)
    return msgspec.convert(tree, Document)


def faults(tree: Any) -> Iterator[str]:
    """A sentence for each, found only as it is asked for."""
    # A later format may have any shape, so this comes before the schema.
    version = _at(tree, "format")
    if isinstance(version, int) and version != FORMAT:
        yield sentence((("format",), f"this release of Brewhouse reads only format {FORMAT}"))
        return
    for found in (_shape_faults(tree, Document), _playing_faults(tree)):
        for fault in found:
            yield sentence(fault, tree)


def sentence(fault: Fault, tree: Any = None) -> str:
    """Cards are numbered from 1, so the items of every list are."""
    (place, problem), parts = fault, []
    match place:
        case (str(cards), int(index), *_) if cards in CARD_KINDS:
            name = _at(tree, cards, index, "name")
            title = f' ("{name[:60]}")' if isinstance(name, str) else ""
            parts.append(f"{CARD_KINDS[cards]} {index + 1}{title}")
            place = place[2:]
    if place:
        parts.append(f"field `{''.join(map(_step, place)).removeprefix('.')}`")
    text = f"{', '.join(parts)}: {problem}" if parts else problem
    return printable(text[0].upper() + text[1:] + ("" if text.endswith("?") else "."))


def likely(word: str, known: Iterable[str]) -> str | None:
    """The known word that a misspelt one was probably meant for."""
    folded = {each.casefold(): each for each in known}
    found = get_close_matches(word[:60].casefold(), folded, n=1)
    return folded[found[0]] if found else None


def _shape_faults(node: Any, kind: Any, place: Place = ()) -> Iterator[Fault]:
    """Where `node` is not of the type `kind`. msgspec stops at one, so each part is tried alone."""
    try:
        msgspec.convert(node, kind)
    except msgspec.ValidationError as error:
        yield from _faults_within(node, kind, place, str(error))


def _faults_within(node: Any, kind: Any, place: Place, error: str) -> Iterator[Fault]:
    bare = get_args(kind)[0] if get_origin(kind) is Annotated else kind
    if isinstance(node, dict) and kind == AnyPower:
        yield from _power_faults(node, place)
    elif isinstance(node, dict) and isinstance(kind, type) and issubclass(kind, Struct):
        yield from _table_faults(node, kind, place)
    elif isinstance(node, list) and get_origin(bare) is tuple and " - at `$" in error:
        kinds = get_args(bare)
        for index, item in _distinct(node):
            yield from _shape_faults(item, kinds[0 if ... in kinds else index], (*place, index))
    else:
        yield place, _in_plain_words(error, kind)


def _power_faults(node: dict[str, Any], place: Place) -> Iterator[Fault]:
    fields = dict(node)
    kind = fields.pop("kind", None)
    if kind is None:
        yield place, "missing field `kind`"
    elif isinstance(kind, str) and kind in _POWERS:
        yield from _table_faults(fields, _POWERS[kind], place)
    else:
        given = f"unknown value {kind[:60]!r}; " if isinstance(kind, str) else ""
        yield (*place, "kind"), f"{given}expected one of {', '.join(_POWERS)}"


def _table_faults(node: dict[str, Any], kind: type[Struct], place: Place) -> Iterator[Fault]:
    fields, misspelt = _fields(kind), set()
    for name, value in node.items():
        if name in fields:
            yield from _shape_faults(value, fields[name].type, (*place, name))
        else:
            misspelt.add(likely(name, fields))
            yield place, unknown_field(name, fields if place else (*fields, *EDITS))
    for name, field in fields.items():
        if field.required and name not in node and name not in misspelt:
            yield place, f"missing field `{name}`"


def unknown_field(name: str, known: Iterable[str]) -> str:
    meant = likely(name, known)
    return f"unknown field `{name[:60]}`" + (f". Did you mean `{meant}`?" if meant else "")


def _in_plain_words(error: str, kind: Any) -> str:
    """msgspec gives the problem only as text."""
    if "matching regex" in error:
        return _NAME_RULE
    for jargon, words in _PLAIN_WORDS.items():
        error = error.replace(jargon, words)
    match inspect.type_info(kind):
        case inspect.LiteralType(values=values):
            return f"{error[:100]}; expected one of {', '.join(map(str, values))}"
        case inspect.EnumType(cls=members):
            return f"{error[:100]}; expected one of {', '.join(map(str, members))}"
    return error[:200]


def _playing_faults(tree: Any) -> Iterator[Fault]:
    """What the schema can't express. A value of the wrong shape is passed over."""
    numbers = _at(tree, "numbers")
    paired, lone = (_sound(numbers, Numbers, f"{n}_creature_points") for n in ("paired", "lone"))
    if paired is not None and lone is not None and paired < lone:
        yield ("numbers", "paired_creature_points"), "can't be less than `lone_creature_points`"
    if (words := _sound(tree, Document, "description")) and printable(words) != words:
        yield ("description",), "can't hold control characters"
    for side in SIDES:
        if isinstance(spaces := _at(tree, "village", side), list):
            takes = {_sound(space, VillageSpace, "takes") for space in spaces}
            if not takes & {"any", None}:
                problem = 'needs a space that takes "any" die, or a seat could get stuck'
                yield ("village", side), problem
    for cards in CARD_KINDS:
        for index, card in _distinct(_at(tree, cards)):
            for field, problem in _card_faults(cards, card):
                yield (cards, index, field), problem
    yield from _forest_count_faults(_at(tree, "forests"), numbers)


def _card_faults(cards: str, card: Any) -> Iterator[tuple[str, str]]:
    if isinstance(name := _at(card, "name"), str) and (printable(name) != name or name.isspace()):
        yield "name", "can't be blank or hold control characters"
    seasons = _sound(card, ForestCard, "seasons") if cards == "forests" else None
    if seasons and len(set(seasons)) < len(seasons):
        yield "seasons", "names a season twice"
    cost = _sound(card, PotionCard, "cost") if cards == "potions" else None
    if cost is not None and (cost.berry or not 1 <= cost.total <= MAX_COST):
        yield "cost", f"expected 1 to {MAX_COST} basic ingredients"


def _forest_count_faults(forests: Any, numbers: Any) -> Iterator[Fault]:
    rounds, rows = _sound(numbers, Numbers, "rounds"), _sound(numbers, Numbers, "row_sizes")
    if not (rounds and rows and isinstance(forests, list)):
        return
    least = [_sound(forest, ForestCard, "min_players") for forest in forests]
    if None in least:
        return
    for seats, row in zip(SEAT_COUNTS, rows, strict=True):
        needed, found = rounds * row, sum(players <= seats for players in least)
        if found != needed:
            problem = f"{seats} players need {needed} Forests, but `min_players` gives them {found}"
            yield ("forests",), problem


def _sound(table: Any, kind: type[Struct], field: str) -> Any:
    """A field's value, or None if it is missing or has the wrong shape."""
    try:
        return msgspec.convert(_at(table, field), _fields(kind)[field].type)
    except msgspec.ValidationError:
        return None


def _distinct(items: Any) -> Iterator[tuple[int, Any]]:
    """A list's items with their indexes, less the copies that `repeat` made of a card."""
    seen = set()
    for index, item in enumerate(items if isinstance(items, list) else ()):
        if not (isinstance(item, dict) and id(item) in seen):
            seen.add(id(item))
            yield index, item


def _at(tree: Any, *place: str | int) -> Any:
    try:
        for step in place:
            tree = tree[step]
    except (LookupError, TypeError):
        return None
    return tree


@cache
def _fields(kind: type[Struct]) -> dict[str, FieldInfo]:
    return {field.name: field for field in msgspec.structs.fields(kind)}


def _step(step: str | int) -> str:
    if isinstance(step, int):
        return f"[{step + 1}]"
    return f".{step}" if re.fullmatch(r"[\w-]{1,60}", step) else f'."{step[:60]}"'
