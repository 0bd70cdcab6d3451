"""What a seat can do. Each class has the fields of the message of that name in actions.proto."""

from msgspec import Struct

from brewhouse.rules.pieces import (
    CreatureId,
    DieId,
    Face,
    ForestId,
    Ingredient,
    Ingredients,
    PotionId,
    SpaceId,
)


class Action(Struct, frozen=True, cache_hash=True):
    """One step of play. Actions compare and hash by kind and value."""


class Place(Action, frozen=True):
    """Place a die that shows `face`. Dice in a pool that show the same are interchangeable."""

    face: Face
    space: SpaceId
    pay: Ingredient | None = None


class Brew(Action, frozen=True):
    potion: PotionId
    payment: Ingredients


class Drink(Action, frozen=True):
    potion: PotionId


class TurnDie(Action, frozen=True):
    face: Face
    to_face: Face


class EndTurn(Action, frozen=True):
    """Legal once the turn's die is placed."""


class Decline(Action, frozen=True):
    """Pass on a choice that says "may"."""


class Take(Action, frozen=True):
    """Take an ingredient of your choice, or Berries instead of training."""

    ingredient: Ingredient


class Train(Action, frozen=True):
    creature: CreatureId


class Release(Action, frozen=True):
    creature: CreatureId


class Reserve(Action, frozen=True):
    potion: PotionId


class Trade(Action, frozen=True):
    give: Ingredient
    take: Ingredient


class Scorch(Action, frozen=True):
    space: SpaceId


class ScorchForest(Action, frozen=True):
    forest: ForestId


class Move(Action, frozen=True):
    die: DieId
    space: SpaceId


class Swap(Action, frozen=True):
    """`die` has the lower id."""

    die: DieId
    other_die: DieId


class Reroll(Action, frozen=True):
    """`dice` are in rising order."""

    dice: tuple[DieId, ...]


class SetAside(Action, frozen=True):
    die: DieId


class TakeBack(Action, frozen=True):
    die: DieId


class Claim(Action, frozen=True):
    """The Warden's power."""

    forest: ForestId


class BuyPoints(Action, frozen=True):
    payment: Ingredients
    points: int
