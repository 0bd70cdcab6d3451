"""Writes values as arguments that belong to no language. docs/text.md lists the forms."""

from collections.abc import Sequence
from functools import lru_cache

from brewhouse.rules import Cause, ChoiceKind, Ingredient, Ingredients, Ruleset

_INGREDIENTS = tuple(Ingredient)


@lru_cache(maxsize=1 << 10)
def ingredients(heap: Ingredients) -> str:
    return ",".join([f"{kind}:{count}" for kind in _INGREDIENTS if (count := heap.count(kind))])


def effect(gives: Ingredients, choices: Sequence[ChoiceKind], clears_elements: bool = False) -> str:
    steps = [ingredients(gives)] if gives.total else []
    if clears_elements:
        steps.append("clear_elements")
    return ";".join([*steps, *choices])


@lru_cache(maxsize=1 << 10)
def location(ruleset: Ruleset, space_id: int) -> str:
    space = ruleset.spaces[space_id]
    if space.forest is not None:
        forest = ruleset.forests[space.forest]
        return f"forest:{space.id - forest.spaces[0].id + 1}:{forest.name}"
    if space.creature is not None:
        return f"creature:1:{ruleset.creatures[space.creature].name}"
    side = ruleset.day if space in ruleset.day else ruleset.night
    return f"village:{space.id - side[0].id + 1}:"


def source(ruleset: Ruleset, cause: Cause | None) -> str:
    """The name of the card behind something, if there is one."""
    if cause is not None and cause.creature is not None:
        return ruleset.creatures[cause.creature].name
    if cause is not None and cause.potion is not None:
        return ruleset.potions[cause.potion].name
    return ""
