"""The shape of a ruleset document, as docs/rulesets.md describes it.

Game records carry rulesets, so a document may be hostile: every number and list has a bound.
"""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from brewhouse.rules.pieces import SEAT_COUNTS, Amount, Ingredients, Season
from brewhouse.rules.powers import AnyPower, Count, SpaceChoices

FORMAT = 1
MAX_COST = 8
MAX_CARDS = 200
CARD_KINDS = {"forests": "Forest", "potions": "Potion", "creatures": "Creature"}
SIDES = ("day", "night")
EDITS = ("remove", "change", "add", "repeat")
"""What a file can do to single cards and spaces, in the order in which it is done."""

Title: TypeAlias = Annotated[str, Meta(min_length=1, max_length=60)]
RowSize: TypeAlias = Annotated[int, Meta(ge=1, le=8)]


class Section(Struct, frozen=True, forbid_unknown_fields=True):
    """A misspelt field is refused, not ignored."""


class Numbers(Section, frozen=True):
    rounds: Annotated[int, Meta(ge=1, le=8)]
    row_sizes: tuple[RowSize, RowSize, RowSize]
    forage_dice: Annotated[int, Meta(ge=1, le=6)]
    element_dice: Annotated[int, Meta(ge=0, le=3)]
    starting_berries: Amount
    scorch_tokens: Amount
    water_bonus: Amount
    market_size: Annotated[int, Meta(ge=1, le=8)]
    creature_limit: Annotated[int, Meta(ge=1, le=8)]
    warden_price: Count
    paired_creature_points: Amount
    lone_creature_points: Amount
    ingredients_per_point: Count
    tiebreak: Literal["none", "ingredients"]

    def row_size(self, seat_count: int) -> int:
        return self.row_sizes[SEAT_COUNTS.index(seat_count)]


class VillageSpace(Section, frozen=True):
    takes: Literal["any", "leaf", "stone", "branch", "water", "fire", "wind"]
    gives: Ingredients = Ingredients()
    clears_elements: bool = False
    choices: SpaceChoices = ()


class Village(Section, frozen=True):
    day: Annotated[tuple[VillageSpace, ...], Meta(max_length=12)]
    night: Annotated[tuple[VillageSpace, ...], Meta(max_length=12)]


ForestSpace: TypeAlias = tuple[
    Literal["leaf", "stone", "branch"], Literal["herb", "shroom", "crystal", "creature"]
]


class ForestCard(Section, frozen=True):
    name: Title
    seasons: Annotated[tuple[Season, ...], Meta(min_length=1, max_length=2)]
    points: Amount
    min_players: Annotated[int, Meta(ge=2, le=4)]
    spaces: Annotated[tuple[ForestSpace, ...], Meta(min_length=1, max_length=8)]


class PotionCard(Section, frozen=True):
    name: Title
    cost: Ingredients
    points: Amount
    power: Literal["move", "change", "swap", "reroll", "dispel", "banish", "return", "haste"]


class CreatureCard(Section, frozen=True):
    name: Title
    season: Season
    power: AnyPower


class Document(Section, frozen=True):
    format: int
    name: Annotated[str, Meta(pattern=r"\A[a-z0-9][a-z0-9_-]{0,39}\Z")]
    numbers: Numbers
    village: Village
    forests: Annotated[tuple[ForestCard, ...], Meta(max_length=64)]
    potions: Annotated[tuple[PotionCard, ...], Meta(max_length=MAX_CARDS)]
    creatures: Annotated[tuple[CreatureCard, ...], Meta(max_length=MAX_CARDS)]
    description: Annotated[str, Meta(max_length=300)] = ""
