"""Counts the use of each power and Village space."""

from collections import Counter
from collections.abc import Iterator
from typing import TypeAlias

from brewhouse.rules import (
    Cause,
    Character,
    Event,
    Face,
    Ingredient,
    Manner,
    Ruleset,
    Space,
    events,
)
from brewhouse_cli.simulation.game import Game

Power: TypeAlias = tuple[str, str]
"""A group, and a name within it."""

_WATER, _FIRE, _WIND = (("dice", face.value) for face in (Face.WATER, Face.FIRE, Face.WIND))
_FORCING = ("dice", "forcing")
_BY_MANNER = {
    Manner.COVERED: _FIRE,
    Manner.REPLACED: _WIND,
    Manner.FORCED: _FORCING,
    Manner.TAMED: ("characters", Character.TAMER.value),
    Manner.CLIMBED: ("characters", Character.CLIMBER.value),
}


class Usage:
    """What the games of one ruleset have used. What they could have used and didn't counts 0."""

    def __init__(self, ruleset: Ruleset, characters: bool) -> None:
        self.ruleset = ruleset
        self.village = {
            space.id: f"{side} {position}, {_describe(space)}"
            for side, spaces in (("Day", ruleset.day), ("Night", ruleset.night))
            for position, space in enumerate(spaces, 1)
        }
        self.placements = Counter(dict.fromkeys(ruleset.spaces, 0))
        powers = [_WATER, _FIRE, _WIND, _FORCING]
        powers += [("village", name) for name in self.village.values()]
        powers += [("potions", card.power.value) for card in ruleset.potions.values()]
        powers += [("creatures", card.name) for card in ruleset.creatures.values()]
        powers += [("characters", character.value) for character in Character if characters]
        self.powers = Counter(dict.fromkeys(powers, 0))
        """In how many games each one had an effect. A die that was placed in vain has none."""

    def add(self, game: Game) -> None:
        used: set[Power] = set()
        causes = set(game.choices_taken)
        for event in game.events:
            if isinstance(event, events.DiePlaced):
                self.placements[event.space] += 1
            if cause := getattr(event, "cause", None):
                causes.add(cause)
            elif power := self._power_in(event):
                used.add(power)
        for cause in causes:
            used.update(self._powers_behind(cause))
        self.powers.update(used)

    def _power_in(self, event: Event) -> Power | None:
        match event:
            case events.DiePlaced(manner=Manner() as manner):
                return _BY_MANNER[manner]
            case events.DiePlaced(face=Face.WATER) if self.ruleset.spaces[event.space].ingredient:
                return _WATER
            case events.PotionBrewed(potion=potion, payment=payment):
                if payment.total < self.ruleset.potions[potion].cost.total:
                    return "characters", Character.ALCHEMIST.value
            case events.ForestClaimed() if event.payment is not None:
                return "characters", Character.WARDEN.value
        return None

    def _powers_behind(self, cause: Cause) -> Iterator[Power]:
        if cause.space in self.village:
            yield "village", self.village[cause.space]
        if cause.potion is not None:
            yield "potions", self.ruleset.potions[cause.potion].power.value
        if cause.creature is not None:
            yield "creatures", self.ruleset.creatures[cause.creature].name


def _describe(space: Space) -> str:
    effects = [f"{n} {kind}" for kind in Ingredient if (n := space.gives.count(kind))]
    effects += ["clear Element dice"] * space.clears_elements
    effects += [choice.replace("_", " ") for choice in dict.fromkeys(space.choices)]
    return f"{'/'.join(space.faces) or 'any die'}: {' + '.join(effects) or 'nothing'}"
