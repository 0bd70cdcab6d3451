"""Applies a ruleset file to the ruleset that it extends."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any
from unicodedata import normalize

from brewhouse.rules.schema import CARD_KINDS, EDITS, MAX_CARDS, SIDES
from brewhouse.rules.validation import Fault, Place, likely, unknown_field


def inherit(tree: dict[str, Any], base: dict[str, Any]) -> dict[str, Any]:
    """Fills in what `tree` leaves out. A name and a description are a ruleset's own."""
    whole = {cards: base[cards] for cards in CARD_KINDS} | tree
    for section in ("numbers", "village"):
        if isinstance(given := tree.get(section, {}), dict):
            whole[section] = base[section] | given
    return whole


def edit(tree: dict[str, Any]) -> Iterator[Fault]:
    """Takes the `EDITS` out of `tree` and makes them, and yields those that can't be made."""
    village = tree.get("village")
    lists: dict[Place, _List] = {(cards,): _Cards(tree, cards) for cards in CARD_KINDS}
    lists |= {("village", side): _Spaces(village, side) for side in SIDES}
    for verb in EDITS:
        yield from _edit_lists(lists, tree.pop(verb, {}), (verb,))
    for items in lists.values():
        items.put_back()


class _List(ABC):
    """A list whose items keep the keys that the file calls them by, while it is edited."""

    def __init__(self, table: Any, field: str) -> None:
        self.table, self.field = table, field
        found = table.get(field) if isinstance(table, dict) else None
        self.usable = isinstance(found, list)
        self.items = [
            (self.key(number, item), item)
            for number, item in enumerate(found if isinstance(found, list) else (), 1)
        ]
        self.removed: set[str] = set()

    @abstractmethod
    def key(self, number: int, item: Any) -> str: ...

    @abstractmethod
    def absence(self, key: str) -> str:
        """What to say when no item has this key."""

    def put_back(self) -> None:
        if self.usable:
            self.table[self.field] = [item for _, item in self.items]

    def remove(self, keys: Any, place: Place) -> Iterator[Fault]:
        if not isinstance(keys, list):
            yield place, "expected a list"
            return
        for key in dict.fromkeys(map(_key, keys)):
            yield from self._missing(key, place)
            self.items = [pair for pair in self.items if pair[0] != key]
            self.removed.add(key)

    def change(self, changes: Any, place: Place) -> Iterator[Fault]:
        if not isinstance(changes, dict):
            yield place, "expected a table, with a table of new values for each that changes"
            return
        for name, fields in changes.items():
            key = _key(name)
            yield from self._missing(key, place)
            if not isinstance(fields, dict):
                yield (*place, key), "expected a table of the fields that change"
                continue
            self.items = [(k, _changed(v, fields) if k == key else v) for k, v in self.items]

    def add(self, items: Any, place: Place) -> Iterator[Fault]:
        if not isinstance(items, list):
            yield place, f"expected a list. Head each one with [[{'.'.join(map(str, place))}]]"
            return
        for item in items:
            self.items.append((self.key(len(self.items) + len(self.removed) + 1, item), item))

    def repeat(self, counts: Any, place: Place) -> Iterator[Fault]:
        if not isinstance(counts, dict):
            yield place, "expected a table, with a number of copies for each"
            return
        for name, count in counts.items():
            key = _key(name)
            yield from self._missing(key, place)
            copies = [index for index, pair in enumerate(self.items) if pair[0] == key]
            if type(count) is not int or not 1 <= count <= MAX_CARDS:
                yield (*place, key), f"expected how many there are in all, from 1 to {MAX_CARDS}"
            elif copies and len(self.items) <= MAX_CARDS:
                self.items += [self.items[copies[0]]] * (count - len(copies))
                for index in reversed(copies[count:]):
                    del self.items[index]

    def _missing(self, key: str, place: Place) -> Iterator[Fault]:
        if not any(key == found for found, _ in self.items):
            gone = key in self.removed
            yield place, f'"{key[:60]}" is in `remove` too' if gone else self.absence(key)


class _Cards(_List):
    """Called by their names. A name means every copy."""

    def key(self, number: int, item: Any) -> str:
        return _key(item.get("name", "")) if isinstance(item, dict) else ""

    def absence(self, key: str) -> str:
        meant = likely(key, (name[:60] for name, _ in self.items))
        guess = f'. Did you mean "{meant}"?' if meant else ""
        return f'there is no {CARD_KINDS[self.field]} named "{key[:60]}"{guess}'

    def add(self, items: Any, place: Place) -> Iterator[Fault]:
        names = {self.key(0, item) for _, item in self.items} - {""}
        for index, item in enumerate(items if isinstance(items, list) else ()):
            if (name := self.key(0, item)) in names:
                yield (*place, index), f'"{name[:60]}" is there already. Use `change` or `repeat`'
            names |= {name} - {""}
        yield from super().add(items, place)


class _Spaces(_List):
    """Called by the numbers that they had before any was removed, from 1."""

    def key(self, number: int, item: Any) -> str:
        return str(number)

    def absence(self, key: str) -> str:
        numbers = ", ".join(dict.fromkeys(number for number, _ in self.items[:12]))
        return f"there is no space {key[:60]}; expected one of {numbers}"


def _edit_lists(lists: dict[Place, _List], node: Any, place: Place) -> Iterator[Fault]:
    verb, path = str(place[0]), place[1:]
    if path in lists:
        items = lists[path]
        if max(len(items.items), len(node) if isinstance(node, list | dict) else 0) > MAX_CARDS:
            yield place, f"a list can't have over {MAX_CARDS} items, or as many edits"
        elif items.usable:
            yield from getattr(items, verb)(node, place)
    elif not isinstance(node, dict):
        yield place, "expected a table"
    else:
        known = {str(other[len(path)]) for other in lists if other[: len(path)] == path}
        for name, value in node.items():
            if name in known:
                yield from _edit_lists(lists, value, (*place, name))
            elif name == "numbers":
                yield place, "numbers go under [numbers]"
            else:
                yield place, unknown_field(name, known)


def _key(name: object) -> str:
    """Names that look alike are alike, whichever way an accent or a space was typed."""
    return normalize("NFKC", str(name))


def _changed(item: Any, fields: dict[str, Any]) -> Any:
    """Each field is replaced whole, but a Creature's power that keeps its kind keeps the rest."""
    if not isinstance(item, dict):
        return item
    old, new = item.get("power"), fields.get("power")
    if isinstance(old, dict) and isinstance(new, dict):
        power = old | new
        if power.get("kind") == old.get("kind"):
            return item | fields | {"power": power}
    return item | fields
