"""A ruleset as a person reads it, with the words that its cards have in a game."""

from collections.abc import Iterator

from rich.console import RenderableType

from brewhouse import text
from brewhouse.rules import Ingredient, Ingredients, Ruleset, Space
from brewhouse.rules.writing import inline, tree_of
from brewhouse_cli.plain_tables import plain, table


def headline(ruleset: Ruleset) -> str:
    return (
        f"{ruleset.name}, hash {ruleset.hash.hex()[:12]}. Forests: {len(ruleset.forests)}, "
        f"Potions: {len(ruleset.potions)}, Creatures: {len(ruleset.creatures)}."
    )


def shown(ruleset: Ruleset) -> Iterator[RenderableType]:
    yield plain(headline(ruleset))
    if ruleset.description:
        yield plain(ruleset.description)
    numbers = tree_of(ruleset)["numbers"]
    yield table(("Number", "Value"), [(name, inline(n)) for name, n in numbers.items()], "left")
    for side, spaces in (("Day", ruleset.day), ("Night", ruleset.night)):
        rows = [
            (str(number), "/".join(space.faces) or "any die", text.space_text(space).text)
            for number, space in enumerate(spaces, 1)
        ]
        yield table((side, "Takes", "Does"), rows, "left")
    yield table(
        ("Forest", "Seasons", "VP", "Players", "Spaces"),
        [
            (
                *(card.name, ", ".join(card.seasons), str(card.points), f"{card.min_players}+"),
                ", ".join(map(_forest_space, card.spaces)),
            )
            for card in ruleset.forests.values()
        ],
        "left",
    )
    yield table(
        ("Potion", "Cost", "VP", "Power"),
        [(c.name, _heap(c.cost), str(c.points), c.power) for c in ruleset.potions.values()],
        "left",
    )
    yield table(
        ("Creature", "Season", "Power"),
        [(c.name, c.season, text.creature_text(c).text) for c in ruleset.creatures.values()],
        "left",
    )


def _forest_space(space: Space) -> str:
    return f"{space.faces[0]}:{space.ingredient or 'creature'}"


def _heap(heap: Ingredients) -> str:
    return ", ".join(f"{count} {kind}" for kind in Ingredient if (count := heap.count(kind)))
