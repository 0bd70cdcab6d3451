"""What happens. Each class has the fields of the message of that name in events.proto."""

from msgspec import Struct

from brewhouse.rules.pieces import (
    Cause,
    Character,
    Choice,
    CreatureId,
    DieId,
    Face,
    ForestId,
    Ingredient,
    Ingredients,
    Manner,
    PotionId,
    Seat,
    SpaceId,
)


class Event(Struct, frozen=True):
    """A fact, with whatever chance gave. A game's events alone rebuild its state."""


class CharacterDealt(Event, frozen=True):
    seat: Seat
    character: Character


class RoundStarted(Event, frozen=True):
    """Dice and scorch tokens go back."""

    round: int
    first_seat: Seat
    night: bool


class DiceRolled(Event, frozen=True):
    """`cause` is set for a reroll."""

    seat: Seat
    dice: tuple[DieId, ...]
    faces: tuple[Face, ...]
    cause: Cause | None = None


class ForestDealt(Event, frozen=True):
    forest: ForestId


class PotionDealt(Event, frozen=True):
    """To the market, from the deck unless it was the `revealed` card."""

    potion: PotionId
    revealed: bool = False


class PotionRevealed(Event, frozen=True):
    potion: PotionId


class CreatureShown(Event, frozen=True):
    creature: CreatureId


class TurnStarted(Event, frozen=True):
    seat: Seat


class DiePlaced(Event, frozen=True):
    """`cause` is set for an extra placement."""

    seat: Seat
    die: DieId
    face: Face
    space: SpaceId
    manner: Manner | None = None
    pay: Ingredient | None = None
    cause: Cause | None = None


class DieMoved(Event, frozen=True):
    seat: Seat
    die: DieId
    face: Face
    from_space: SpaceId
    to_space: SpaceId
    cause: Cause | None = None


class DiceSwapped(Event, frozen=True):
    seat: Seat
    face: Face
    die: DieId
    space: SpaceId
    other_die: DieId
    other_space: SpaceId
    cause: Cause | None = None


class DieTurned(Event, frozen=True):
    seat: Seat
    die: DieId
    from_face: Face
    to_face: Face
    cause: Cause | None = None


class DieReturned(Event, frozen=True):
    seat: Seat
    die: DieId
    face: Face
    from_space: SpaceId
    cause: Cause | None = None


class DieSetAside(Event, frozen=True):
    seat: Seat
    die: DieId
    face: Face
    from_space: SpaceId
    cause: Cause | None = None


class SpaceScorched(Event, frozen=True):
    seat: Seat
    space: SpaceId
    cause: Cause | None = None


class IngredientsGained(Event, frozen=True):
    seat: Seat
    ingredients: Ingredients
    cause: Cause | None = None


class IngredientTraded(Event, frozen=True):
    seat: Seat
    give: Ingredient
    take: Ingredient
    cause: Cause | None = None


class PointsGained(Event, frozen=True):
    seat: Seat
    points: int
    cause: Cause | None = None
    payment: Ingredients | None = None


class PotionBrewed(Event, frozen=True):
    """From the market, unless it was `reserved`."""

    seat: Seat
    potion: PotionId
    payment: Ingredients
    reserved: bool = False


class PotionReserved(Event, frozen=True):
    """From the market, unless it was the `revealed` card."""

    seat: Seat
    potion: PotionId
    revealed: bool = False


class PotionDrunk(Event, frozen=True):
    seat: Seat
    potion: PotionId


class PotionsRecycled(Event, frozen=True):
    """A seat's drunk Potions go to the deck, for VP tokens."""

    seat: Seat
    potions: tuple[PotionId, ...]
    points: int


class CreatureTrained(Event, frozen=True):
    seat: Seat
    creature: CreatureId


class CreatureReleased(Event, frozen=True):
    seat: Seat
    creature: CreatureId


class RoundEnded(Event, frozen=True):
    round: int


class ForestClaimed(Event, frozen=True):
    """`payment` is the Warden's."""

    seat: Seat
    forest: ForestId
    payment: Ingredients | None = None


class ForestDiscarded(Event, frozen=True):
    forest: ForestId


class ChoiceOpened(Event, frozen=True):
    choice: Choice
    queued: tuple[Choice, ...] = ()


class ChoiceSettled(Event, frozen=True):
    """The open choice was answered. The events after this one say how."""


class GameEnded(Event, frozen=True):
    """The scores are final."""
