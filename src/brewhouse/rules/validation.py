"""Finds what is wrong with a ruleset document, and says where in its author's terms."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import inspect

from brewhouse.rules.errors import RulesetError
from brewhouse.rules.pieces import SEAT_COUNTS
from brewhouse.rules.schema import FORMAT, MAX_COST, Document
from brewhouse.terminal import printable

_CARD_KINDS = {"forests": "Forest", "potions": "Potion", "creatures": "Creature"}
_CARD_PATH = re.compile(rf"({'|'.join(_CARD_KINDS)})\[(\d{{1,3}})\]\.?(.*)")
_NAME_RULE = "expected up to 40 lower-case letters, digits, - and _"
_PLAIN_WORDS = {
    "Object missing required field": "missing field",
    "Object contains unknown field": "unknown field",
    "Invalid enum value": "unknown value",
    "Invalid value": "unknown value",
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
    # A later format may have any shape, so this comes before the schema.
    version = tree.get("format") if isinstance(tree, dict) else None
    if isinstance(version, int) and version != FORMAT:
        raise _error(tree, "format", f"this release of Brewhouse reads only format {FORMAT}")
    try:
        document = msgspec.convert(tree, Document)
    except msgspec.ValidationError as error:
        raise _error(tree, *_in_plain_words(error)) from None
    for path, problem in _faults(document):
        raise _error(tree, path, problem)
    return document


def _faults(document: Document) -> Iterator[tuple[str, str]]:
    """What the schema can't express, as pairs of a path and a problem."""
    numbers = document.numbers
    if numbers.paired_creature_points < numbers.lone_creature_points:
        yield "numbers.paired_creature_points", "can't be less than `lone_creature_points`"
    if printable(document.description) != document.description:
        yield "description", "can't hold control characters"
    for side in ("day", "night"):
        if not any(space.takes == "any" for space in getattr(document.village, side)):
            yield f"village.{side}", 'needs a space that takes "any" die, or a seat could get stuck'
    for cards in _CARD_KINDS:
        for index, card in enumerate(getattr(document, cards)):
            if printable(card.name) != card.name or card.name.isspace():
                yield f"{cards}[{index}].name", "can't be blank or hold control characters"
    for index, forest in enumerate(document.forests):
        if len(set(forest.seasons)) < len(forest.seasons):
            yield f"forests[{index}].seasons", "names a season twice"
    for index, potion in enumerate(document.potions):
        if potion.cost.berry or not 1 <= potion.cost.total <= MAX_COST:
            yield f"potions[{index}].cost", f"expected 1 to {MAX_COST} basic ingredients"
    for seats in SEAT_COUNTS:
        needed = numbers.rounds * numbers.row_size(seats)
        found = sum(forest.min_players <= seats for forest in document.forests)
        if found != needed:
            problem = f"{seats} players need {needed} Forests, but `min_players` gives them {found}"
            yield "forests", problem


def _in_plain_words(error: msgspec.ValidationError) -> tuple[str, str]:
    """The path and the problem. msgspec gives them only as text, which nothing else here reads."""
    found = re.fullmatch(r"(.*?)(?: - at `\$\.?([\w.\[\]]{0,80})`)?", str(error), re.DOTALL)
    problem, path = (found[1], found[2] or "") if found else (str(error), "")
    if "matching regex" in problem:
        return path, _NAME_RULE
    for jargon, words in _PLAIN_WORDS.items():
        problem = problem.replace(jargon, words)
    problem = problem[:200]
    if problem.startswith("unknown value"):
        steps = re.findall(r"\w+", path)
        values = dict.fromkeys(_values_at(inspect.type_info(Document), steps))
        problem += f"; expected one of {', '.join(values)}"
    return path, problem


def _values_at(kind: inspect.Type, steps: list[str]) -> Iterator[str]:
    """The words that the schema allows at the end of a path."""
    step, rest = steps[0] if steps else "", steps[1:]
    match kind:
        case inspect.LiteralType():
            yield from map(str, kind.values)
        case inspect.EnumType():
            yield from map(str, kind.cls)
        case inspect.StructType() if step == kind.tag_field:
            yield str(kind.tag)
        case inspect.StructType():
            for field in kind.fields:
                if field.name == step:
                    yield from _values_at(field.type, rest)
        case inspect.UnionType():
            for option in kind.types:
                yield from _values_at(option, steps)
        case inspect.VarTupleType():
            yield from _values_at(kind.item_type, rest)
        case inspect.TupleType():
            yield from _values_at(kind.item_types[int(step)], rest)


def _error(tree: Any, path: str, problem: str) -> RulesetError:
    places = []
    if card := _CARD_PATH.fullmatch(path):
        cards, index, path = card[1], int(card[2]), card[3]
        places.append(f"{_CARD_KINDS[cards]} {index + 1}{_title(tree, cards, index)}")
    if path:
        # Cards are numbered from 1, so the items of their lists are too.
        path = re.sub(r"\[(\d{1,3})\]", lambda item: f"[{int(item[1]) + 1}]", path)
        places.append(f"field `{path}`")
    sentence = f"{', '.join(places)}: {problem}." if places else f"{problem}."
    return RulesetError(printable(sentence[0].upper() + sentence[1:]))


def _title(tree: Any, cards: str, index: int) -> str:
    try:
        name = tree[cards][index]["name"]
    except (LookupError, TypeError):
        return ""
    return f' ("{name[:60]}")' if isinstance(name, str) else ""
