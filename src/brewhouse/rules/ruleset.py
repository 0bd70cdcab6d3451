"""A ruleset, with an id for every card and space."""

import hashlib
import json
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from msgspec import Struct

from brewhouse.rules import schema
from brewhouse.rules.errors import RulesetError
from brewhouse.rules.pieces import (
    ELEMENT_FACES,
    FORAGE_FACES,
    ChoiceKind,
    CreatureId,
    DieId,
    Face,
    ForestId,
    Ingredient,
    Ingredients,
    PotionId,
    Season,
    Seat,
    SpaceId,
)
from brewhouse.rules.powers import Den, Power
from brewhouse.rules.validation import checked

MAX_BYTES = 256 * 1024
TOO_LARGE = f"A ruleset can't be larger than {MAX_BYTES // 1024} KB."


class Space(Struct, frozen=True):
    """A place for dice: in a `forest`, on a `creature`, or else in the Village."""

    id: SpaceId
    faces: tuple[Face, ...]
    """What is printed on it. An any-die space has nothing."""
    gives: Ingredients = Ingredients()
    choices: tuple[ChoiceKind, ...] = ()
    clears_elements: bool = False
    forest: ForestId | None = None
    ingredient: Ingredient | None = None
    """The reward of a Forest's ingredient space."""
    creature: CreatureId | None = None

    @property
    def unlimited(self) -> bool:
        return not self.faces


class Forest(Struct, frozen=True):
    id: ForestId
    name: str
    seasons: tuple[Season, ...]
    points: int
    min_players: int
    spaces: tuple[Space, ...]
    space_ids: tuple[SpaceId, ...]


class Potion(Struct, frozen=True):
    id: PotionId
    name: str
    cost: Ingredients
    points: int
    power: ChoiceKind


class Creature(Struct, frozen=True):
    id: CreatureId
    name: str
    season: Season
    power: Power
    space: Space | None


class Ruleset:
    """The cards, the Village and the numbers. Two rulesets are equal if their content is.

    Get one from `builtin_rulesets`, `load_ruleset` or `ruleset_from_content`. `forests`,
    `potions`, `creatures` and `spaces` map ids to what they stand for.
    """

    def __init__(self, document: schema.Document, content: bytes) -> None:
        self.name = document.name
        self.description = document.description
        self.content = content
        self.hash = hashlib.sha256(content).digest()
        self.numbers = document.numbers

        # Logs name spaces by id, so this order of numbering can never change.
        self.spaces: dict[SpaceId, Space] = {}
        self.day = tuple(map(self._add_village_space, document.village.day))
        self.night = tuple(map(self._add_village_space, document.village.night))
        self.forests = {n: self._forest(n, card) for n, card in enumerate(document.forests, 1)}
        self.creatures = {
            n: Creature(n, card.name, card.season, card.power, self._add_den(n, card.power))
            for n, card in enumerate(document.creatures, 1)
        }
        self.potions = {
            n: Potion(n, card.name, card.cost, card.points, ChoiceKind(card.power))
            for n, card in enumerate(document.potions, 1)
        }

        self.village_space_ids = {False: _ids(self.day), True: _ids(self.night)}
        """By whether it is Night."""
        self.dens = {card.space.id: card.id for card in self.creatures.values() if card.space}
        """The Creature that each space on a Creature is on."""

    def owner(self, die: DieId) -> Seat | None:
        """The seat whose colour a die has. An Element die has none."""
        numbers = self.numbers
        seat, index = divmod(die - 1, numbers.forage_dice + numbers.element_dice)
        return seat if index < numbers.forage_dice else None

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Ruleset) and self.hash == other.hash

    def __hash__(self) -> int:
        return hash(self.hash)

    def __repr__(self) -> str:
        return f"<Ruleset {self.name} {self.hash.hex()[:12]}>"

    def __reduce__(self) -> tuple[Any, ...]:
        # Going through the cache lets a worker process share one copy among its states.
        return ruleset_from_content, (self.content,)

    def _add_space(self, faces: Iterable[str], choices: Iterable[str], **fields: Any) -> Space:
        space = Space(
            id=len(self.spaces) + 1,
            faces=tuple(map(Face, faces)),
            choices=tuple(map(ChoiceKind, choices)),
            **fields,
        )
        self.spaces[space.id] = space
        return space

    def _add_village_space(self, space: schema.VillageSpace) -> Space:
        faces = [] if space.takes == "any" else [space.takes]
        return self._add_space(
            faces, space.choices, gives=space.gives, clears_elements=space.clears_elements
        )

    def _add_forest_space(self, forest: ForestId, symbol: str, reward: str) -> Space:
        if reward == "creature":
            return self._add_space([symbol], [ChoiceKind.TRAIN], forest=forest)
        ingredient = Ingredient(reward)
        gives = Ingredients.of(ingredient)
        return self._add_space([symbol], [], forest=forest, ingredient=ingredient, gives=gives)

    def _add_den(self, creature: CreatureId, power: Power) -> Space | None:
        if not isinstance(power, Den):
            return None
        faces = FORAGE_FACES if power.takes == "forage" else ELEMENT_FACES
        return self._add_space(faces, power.choices, gives=power.gives, creature=creature)

    def _forest(self, forest: ForestId, card: schema.ForestCard) -> Forest:
        spaces = tuple(self._add_forest_space(forest, *space) for space in card.spaces)
        return Forest(
            forest, card.name, card.seasons, card.points, card.min_players, spaces, _ids(spaces)
        )


@lru_cache(maxsize=32)
def ruleset_from_content(content: bytes) -> Ruleset:
    """The ruleset that has this `content`, which may come from anyone."""
    if len(content) > MAX_BYTES:
        raise RulesetError(TOO_LARGE)
    try:
        tree = json.loads(content)
        canonical = canonical_json(tree)
    except (ValueError, RecursionError):
        raise RulesetError("The ruleset's content is not valid JSON.") from None
    # This also rules out a repeated key, which two readers could take in two ways.
    if canonical != content:
        raise RulesetError("The ruleset's content is not in canonical form.")
    return Ruleset(checked(tree), content)


def canonical_json(tree: object) -> bytes:
    """The one spelling of a ruleset, whose hash a game pins."""
    return json.dumps(
        tree, sort_keys=True, separators=(",", ":"), ensure_ascii=False, allow_nan=False
    ).encode()


def _ids(spaces: Iterable[Space]) -> tuple[SpaceId, ...]:
    return tuple(space.id for space in spaces)
