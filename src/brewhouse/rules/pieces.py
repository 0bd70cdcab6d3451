"""The game's vocabulary: faces, ingredients, seasons, and the choices that a seat can face."""

from enum import StrEnum, auto
from functools import cache
from itertools import compress
from typing import Annotated, TypeAlias

from msgspec import Meta, Struct
from msgspec.structs import astuple

Seat: TypeAlias = int
"""From 0. Every other id is from 1."""
DieId: TypeAlias = int
SpaceId: TypeAlias = int
ForestId: TypeAlias = int
PotionId: TypeAlias = int
CreatureId: TypeAlias = int

SEAT_COUNTS = (2, 3, 4)

Amount: TypeAlias = Annotated[int, Meta(ge=0, le=99)]
"""The bounds apply where a ruleset is read, and keep a hostile one small."""


class Face(StrEnum):
    LEAF = auto()
    STONE = auto()
    BRANCH = auto()
    WATER = auto()
    FIRE = auto()
    WIND = auto()


FORAGE_FACES = (Face.LEAF, Face.STONE, Face.BRANCH)
ELEMENT_FACES = (Face.WATER, Face.FIRE, Face.WIND)


def faces_of_die_showing(face: Face) -> tuple[Face, ...]:
    return FORAGE_FACES if face in FORAGE_FACES else ELEMENT_FACES


class Ingredient(StrEnum):
    HERB = auto()
    SHROOM = auto()
    CRYSTAL = auto()
    BERRY = auto()


BASIC_INGREDIENTS = (Ingredient.HERB, Ingredient.SHROOM, Ingredient.CRYSTAL)
_INGREDIENTS = tuple(Ingredient)


class Season(StrEnum):
    SPRING = auto()
    SUMMER = auto()
    FALL = auto()
    WINTER = auto()


class Character(StrEnum):
    TAMER = auto()
    ALCHEMIST = auto()
    WARDEN = auto()
    CLIMBER = auto()


class Manner(StrEnum):
    """How a die enters a space, where that is not in the ordinary way."""

    FORCED = auto()
    COVERED = auto()
    REPLACED = auto()
    CLIMBED = auto()
    TAMED = auto()


class ChoiceKind(StrEnum):
    GATHER = auto()
    TRAIN = auto()
    RELEASE = auto()
    RESERVE = auto()
    TRADE = auto()
    SCORCH = auto()
    SCORCH_FOREST = auto()
    MOVE = auto()
    CHANGE = auto()
    SWAP = auto()
    REROLL = auto()
    DISPEL = auto()
    BANISH = auto()
    RETURN = auto()
    HASTE = auto()
    CLAIM = auto()
    BUY_POINTS = auto()


class Ingredients(
    Struct, frozen=True, cache_hash=True, forbid_unknown_fields=True, omit_defaults=True
):
    """A heap of ingredient tokens: a stock, a cost, a payment or a gain."""

    herb: Amount = 0
    shroom: Amount = 0
    crystal: Amount = 0
    berry: Amount = 0

    @staticmethod
    @cache
    def of(ingredient: Ingredient, count: int = 1) -> "Ingredients":
        return Ingredients(**{ingredient: count})

    def count(self, ingredient: Ingredient) -> int:
        count: int = getattr(self, ingredient)
        return count

    def kinds(self) -> list[Ingredient]:
        """Those of which there is at least one."""
        return list(compress(_INGREDIENTS, astuple(self)))

    @property
    def total(self) -> int:
        return self.herb + self.shroom + self.crystal + self.berry

    def __add__(self, other: "Ingredients") -> "Ingredients":
        return Ingredients(
            self.herb + other.herb,
            self.shroom + other.shroom,
            self.crystal + other.crystal,
            self.berry + other.berry,
        )

    def __sub__(self, other: "Ingredients") -> "Ingredients":
        return Ingredients(
            self.herb - other.herb,
            self.shroom - other.shroom,
            self.crystal - other.crystal,
            self.berry - other.berry,
        )


class Cause(Struct, frozen=True):
    """Why something happens: a space was used, a Creature's power, or a Potion was drunk."""

    space: SpaceId | None = None
    creature: CreatureId | None = None
    potion: PotionId | None = None


class Choice(Struct, frozen=True):
    """A question that `seat` answers before anything else happens."""

    kind: ChoiceKind
    seat: Seat
    cause: Cause | None = None
