"""Finds what is wrong with a ruleset document, and says where in its author's terms."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec

from brewhouse.rules.errors import RulesetError
from brewhouse.rules.pieces import SEAT_COUNTS
from brewhouse.rules.schema import FORMAT, MAX_COST, Document
from brewhouse.terminal import printable

_CARD_KINDS = {"forests": "Forest", "potions": "Potion", "creatures": "Creature"}
_CARD_PATH = re.compile(rf"({'|'.join(_CARD_KINDS)})\[(\d+)\]\.?(.*)")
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
    if isinstance(tree, dict) and tree.get("format", FORMAT) != FORMAT:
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
    found = re.fullmatch(r"(.*?)(?: - at `\$\.?([\w.\[\]]*)`)?", str(error), re.DOTALL)
    problem, path = (found[1], found[2] or "") if found else (str(error), "")
    if "matching regex" in problem:
        return path, _NAME_RULE
    for jargon, words in _PLAIN_WORDS.items():
        problem = problem.replace(jargon, words)
    return path, problem[:200]


def _error(tree: Any, path: str, problem: str) -> RulesetError:
    places = []
    if card := _CARD_PATH.fullmatch(path):
        cards, index, path = card[1], int(card[2]), card[3]
        entry = tree[cards][index]
        name = entry.get("name") if isinstance(entry, dict) else None
        title = f' ("{name[:60]}")' if isinstance(name, str) else ""
        places.append(f"{_CARD_KINDS[cards]} {index + 1}{title}")
    if path:
        # Cards are numbered from 1, so the items of their lists are too.
        path = re.sub(r"\[(\d+)\]", lambda item: f"[{int(item[1]) + 1}]", path)
        places.append(f"field `{path}`")
    sentence = f"{', '.join(places)}: {problem}." if places else f"{problem}."
    return RulesetError(printable(sentence[0].upper() + sentence[1:]))
