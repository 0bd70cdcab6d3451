"""Folds a long list of legal actions into a short menu."""

from dataclasses import dataclass
from itertools import takewhile

from brewhouse.v1.actions_pb2 import Action
from brewhouse.v1.board_pb2 import Text
from brewhouse.v1.game_pb2 import Game

_LONGEST_FLAT_MENU = 12


@dataclass(frozen=True)
class Item:
    """An action, by its index in `legal_actions`, or a menu of further items."""

    label: str
    leads_to: "int | tuple[Item, ...]"


def menu_for(game: Game) -> tuple[Item, ...]:
    items = [Item(label.text, index) for index, label in enumerate(game.action_labels)]
    groups: dict[object, list[Item]] = {}
    for item, action, label in zip(items, game.legal_actions, game.action_labels, strict=True):
        groups.setdefault(_topic(action, label), []).append(item)
    if len(items) <= _LONGEST_FLAT_MENU or len(groups) == 1:
        return tuple(items)
    return tuple(
        group[0] if len(group) == 1 else Item(_title(group), tuple(group))
        for group in groups.values()
    )


def _topic(action: Action, label: Text) -> object:
    """What a player picks up first: a die or a card."""
    kind = action.WhichOneof("kind")
    if kind is None:
        return label.key
    details = getattr(action, kind)
    piece = [getattr(details, name, 0) for name in ("face", "potion", "die")]
    return (kind, *piece, label.key if action.place.pay else "")


def _title(group: list[Item]) -> str:
    """The words that every label in the group begins with, and any outcome that they share."""
    columns = zip(*(item.label.split() for item in group), strict=False)
    shared = [words[0] for words in takewhile(lambda words: len(set(words)) == 1, columns)]
    title = f"{' '.join(shared)}…"
    outcome, *others = {item.label.partition(": ")[2] for item in group}
    if outcome and not others:
        title += f": {outcome}"
    return f"{title} ({len(group)} choices)"
