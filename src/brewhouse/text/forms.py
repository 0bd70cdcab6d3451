"""Puts each form of argument into English. docs/text.md lists the forms."""

from collections.abc import Callable, Sequence
from itertools import groupby

_STEPS = {
    "clear_elements": "set aside every Element die in the Forests",
    "gather": "gather an ingredient of your choice",
    "train": "train a Creature",
    "reserve": "reserve a Potion",
    "trade": "trade an ingredient for another",
    "scorch": "scorch a space",
    "scorch_forest": "scorch the empty spaces of a Forest",
    "move": "move a placed Forage die",
}
_POWERS = {
    "move": "move a placed Forage die to an empty Forest space",
    "change": "turn a die in your pool to another face",
    "swap": "swap two placed Forage dice that show the same symbol",
    "reroll": "roll any of the dice in your pool again",
    "dispel": "set aside a placed Element die",
    "banish": "set aside any placed die",
    "return": "take back one of your placed Forage dice",
    "haste": "place an extra die at once",
}


def _series(items: Sequence[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def _counted(ingredient: str, count: str) -> str:
    plural = "Berries" if ingredient == "berry" else f"{ingredient.title()}s"
    return f"{count} {ingredient.title() if count == '1' else plural}"


def _ingredients(value: str) -> str:
    if not value:
        return "nothing"
    return _series([_counted(*item.split(":")) for item in value.split(",")])


def _effect(value: str) -> str:
    if not value:
        return "do nothing"
    phrases = []
    for step, repeats in groupby(value.split(";")):
        times = len(list(repeats))
        phrase = _STEPS.get(step) or f"gather {_ingredients(step)}"
        phrases.append(phrase if times == 1 else f"{phrase}, up to {times} times")
    return ", then ".join(phrases)


def _bonus(value: str) -> str:
    def phrase(step: str) -> str:
        match step.split("="):
            case ["points", count]:
                return f"gain {count} VP"
            case ["ripen", ingredient]:
                return f"turn 1 {ingredient.title()} into a Berry"
        return _STEPS.get(step) or f"gain {_ingredients(step)}"

    return value and f". Your Creatures let you {_series([*map(phrase, value.split(';'))])}"


def _location(value: str) -> str:
    kind, position, name = value.split(":", 2)
    return name if kind == "creature" else f"{name or 'Village'} space {position}"


def _offers(value: str, what: Callable[[str], str]) -> str:
    offers = (offer.split(":") for offer in value.split(","))
    return ", or ".join(f"{what(count)} for {points} VP" for count, points in offers)


FORMS: dict[str, Callable[[str], str]] = {
    "seat": lambda value: f"Seat {int(value) + 1}",
    "title": str.title,
    "list": lambda value: _series(value.split(",")),
    "berries": lambda value: _counted("berry", value),
    "ingredients": _ingredients,
    "effect": _effect,
    "bonus": _bonus,
    "power": _POWERS.__getitem__,
    "location": _location,
    "source": lambda value: f" ({value})" if value else "",
    "berry_offers": lambda value: _offers(value, lambda count: _counted("berry", count)),
    "set_offers": lambda value: _offers(value, lambda count: f"{count} of one ingredient"),
}
