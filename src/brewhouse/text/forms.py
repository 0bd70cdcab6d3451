"""Puts each form of argument into words. docs/text.md lists the forms."""

from collections.abc import Callable, Sequence
from itertools import groupby

from brewhouse.text.phrases import PHRASES


def _phrase(key: str, /, **values: object) -> str:
    return PHRASES[key].format(**values)


def _word(value: str) -> str:
    return PHRASES.get(f"word.{value}", value)


def _title(value: str) -> str:
    return PHRASES.get(f"title.{value}", value.title())


def _series(items: Sequence[str]) -> str:
    *others, last = items
    if not others:
        return last
    return _phrase("list", others=_phrase("list.separator").join(others), last=last)


def _counted(ingredient: str, count: str) -> str:
    return _phrase(f"ingredients.{ingredient}.{'one' if count == '1' else 'other'}", count=count)


def _ingredients(value: str) -> str:
    if not value:
        return _phrase("ingredients.none")
    return _series([_counted(*item.split(":")) for item in value.split(",")])


def _step(step: str, form: str) -> str:
    if ":" in step:
        return _phrase(f"{form}.ingredients", ingredients=_ingredients(step))
    return _phrase(f"effect.{step}")


def _effect(value: str) -> str:
    if not value:
        return _phrase("effect.none")
    phrases = []
    for step, repeats in groupby(value.split(";")):
        once, times = _step(step, "effect"), len(list(repeats))
        phrases.append(once if times == 1 else _phrase("effect.repeated", step=once, times=times))
    return _phrase("effect.separator").join(phrases)


def _bonus(value: str) -> str:
    def phrase(step: str) -> str:
        match step.split("="):
            case ["points", count]:
                return _phrase("bonus.points", points=count)
            case ["ripen", ingredient]:
                return _phrase("bonus.ripen", ingredient=_title(ingredient))
        return _step(step, "bonus")

    return value and _phrase("bonus", steps=_series([*map(phrase, value.split(";"))]))


def _location(value: str) -> str:
    kind, position, name = value.split(":", 2)
    return _phrase(f"location.{kind}", name=name, position=position)


def _offers(value: str, price: Callable[[str], str]) -> str:
    offers = (offer.split(":") for offer in value.split(","))
    return _phrase("offers.separator").join(
        _phrase("offers", price=price(count), points=points) for count, points in offers
    )


FORMS: dict[str, Callable[[str], str]] = {
    "seat": lambda value: _phrase("seat", number=int(value) + 1),
    "word": _word,
    "title": _title,
    "list": lambda value: _series([*map(_word, value.split(","))]),
    "berries": lambda value: _counted("berry", value),
    "ingredients": _ingredients,
    "effect": _effect,
    "bonus": _bonus,
    "power": lambda value: _phrase(f"power.{value}"),
    "location": _location,
    "source": lambda value: value and _phrase("source", name=value),
    "berry_offers": lambda value: _offers(value, lambda count: _counted("berry", count)),
    "set_offers": lambda value: _offers(value, lambda count: _phrase("offers.set", count=count)),
}
