"""The Creature powers (7.5).

`Power` has one method for each moment at which a power can matter, and each does nothing. A power
overrides the one that it cares about. Its fields are what a ruleset file gives it, beside `kind`,
which is its class's name in lower case.
"""

from collections.abc import Sequence
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from brewhouse.rules.actions import BuyPoints, TurnDie
from brewhouse.rules.payments import payments
from brewhouse.rules.pieces import (
    BASIC_INGREDIENTS,
    ChoiceKind,
    Face,
    Ingredient,
    Ingredients,
    Season,
)

Count: TypeAlias = Annotated[int, Meta(ge=1, le=99)]
SpaceChoices: TypeAlias = Annotated[
    tuple[Literal["gather", "train", "reserve", "trade", "scorch", "scorch_forest", "move"], ...],
    Meta(max_length=6),
]
"""The choices that a ruleset can have a space open."""


class Power(Struct, frozen=True, forbid_unknown_fields=True, tag_field="kind", tag=str.lower):
    @property
    def kind(self) -> str:
        return type(self).__name__.lower()

    def choice_after_forest(self, seasons: Sequence[Season]) -> ChoiceKind | None:
        """What its owner is asked after placing in a Forest of these seasons."""
        return None

    def choice_after_village(self) -> ChoiceKind | None:
        """What its owner is asked after placing in the Village."""
        return None

    def extra_harvest(self, seasons: Sequence[Season]) -> int:
        """How many more an ingredient space gives, in a Forest of these seasons."""
        return 0

    def ripens(self) -> Ingredient | None:
        """The ingredient of which one becomes a Berry when gathered, once a placement."""
        return None

    def die_turns(self) -> Sequence[TurnDie]:
        """How its owner may turn dice in their pool."""
        return ()

    def berries_instead_of_training(self) -> int:
        return 0

    def berries_for_first_scorch(self) -> int:
        return 0

    def points_for_claim(self, seasons: Sequence[Season]) -> int:
        return 0

    def points_for_brew(self) -> int:
        return 0

    def points_for_training(self) -> int:
        return 0

    def round_end_berries(self, active: Sequence[Season]) -> int:
        """The gain for an owner whose active Creatures have these seasons."""
        return 0

    def round_end_offers(self, stock: Ingredients) -> Sequence[BuyPoints]:
        """The trades that an owner with this stock can afford."""
        return ()


class Kinship(Power, frozen=True):
    """7.5 a."""

    season: Season
    berries: Count

    def round_end_berries(self, active: Sequence[Season]) -> int:
        return self.berries * active.count(self.season)


class Solitude(Power, frozen=True):
    """7.5 b."""

    berries: Count

    def berries_instead_of_training(self) -> int:
        return self.berries


class Embers(Power, frozen=True):
    """7.5 c."""

    berries: Count

    def berries_for_first_scorch(self) -> int:
        return self.berries


class Ripen(Power, frozen=True):
    """7.5 d."""

    ingredient: Literal["herb", "shroom", "crystal"]

    def ripens(self) -> Ingredient:
        return Ingredient(self.ingredient)


class Den(Power, frozen=True):
    """7.5 e, i, l and m: a space on the card, which works like any other space."""

    takes: Literal["forage", "element"]
    gives: Ingredients = Ingredients()
    choices: SpaceChoices = ()


class Wildfire(Power, frozen=True):
    """7.5 f."""

    season: Season

    def choice_after_forest(self, seasons: Sequence[Season]) -> ChoiceKind | None:
        return ChoiceKind.SCORCH if self.season in seasons else None


class Bonfire(Power, frozen=True):
    """7.5 g."""

    def choice_after_village(self) -> ChoiceKind:
        return ChoiceKind.SCORCH


class Gust(Power, frozen=True):
    """7.5 h."""

    def die_turns(self) -> Sequence[TurnDie]:
        return TurnDie(Face.WATER, Face.WIND), TurnDie(Face.FIRE, Face.WIND)


class Harvest(Power, frozen=True):
    """7.5 j."""

    season: Season
    extra: Count

    def extra_harvest(self, seasons: Sequence[Season]) -> int:
        return self.extra if self.season in seasons else 0


class Errand(Power, frozen=True):
    """7.5 k."""

    def choice_after_village(self) -> ChoiceKind:
        return ChoiceKind.GATHER


class Homecoming(Power, frozen=True):
    """7.5 n."""

    season: Season
    points: Count

    def points_for_claim(self, seasons: Sequence[Season]) -> int:
        return self.points if self.season in seasons else 0


class Taster(Power, frozen=True):
    """7.5 o."""

    points: Count

    def points_for_brew(self) -> int:
        return self.points


class Mentor(Power, frozen=True):
    """7.5 p."""

    points: Count

    def points_for_training(self) -> int:
        return self.points


class Offer(Struct, frozen=True, forbid_unknown_fields=True):
    pay: Annotated[int, Meta(ge=1, le=9)]
    points: Count


Offers: TypeAlias = Annotated[tuple[Offer, ...], Meta(min_length=1, max_length=4)]


class Feast(Power, frozen=True):
    """7.5 q."""

    offers: Offers

    def round_end_offers(self, stock: Ingredients) -> Sequence[BuyPoints]:
        return [
            BuyPoints(Ingredients(berry=offer.pay), offer.points)
            for offer in self.offers
            if offer.pay <= stock.berry
        ]


class Tribute(Power, frozen=True):
    """7.5 r."""

    offers: Offers

    def round_end_offers(self, stock: Ingredients) -> Sequence[BuyPoints]:
        return [
            BuyPoints(payment, offer.points)
            for offer in self.offers
            for ingredient in BASIC_INGREDIENTS
            for payment in payments(Ingredients.of(ingredient, offer.pay), stock)
        ]


AnyPower: TypeAlias = (
    Kinship
    | Solitude
    | Embers
    | Ripen
    | Den
    | Wildfire
    | Bonfire
    | Gust
    | Harvest
    | Errand
    | Homecoming
    | Taster
    | Mentor
    | Feast
    | Tribute
)
