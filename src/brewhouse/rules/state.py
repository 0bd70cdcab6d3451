"""A position. Only `evolve` changes one, apart from `time_called`."""

from collections.abc import Iterator
from itertools import chain, filterfalse

from msgspec import Struct
from msgspec.structs import replace

from brewhouse.rules.pieces import (
    SEAT_COUNTS,
    Character,
    Choice,
    CreatureId,
    DieId,
    Face,
    ForestId,
    Ingredients,
    PotionId,
    Season,
    Seat,
    SpaceId,
)
from brewhouse.rules.ruleset import Creature, Ruleset, Space

RULES_VERSION = 1
"""The latest. It rises whenever the same actions and draws would give other events."""

HIDDEN: PotionId = 0
"""Stands for a Potion that `State.seen_by` has hidden."""


class Holdings(Struct):
    """What one seat has. Every field is immutable, so a shallow copy is a whole one."""

    character: Character | None = None
    pool: tuple[DieId, ...] = ()
    ingredients: Ingredients = Ingredients()
    hand: tuple[PotionId, ...] = ()
    drunk: tuple[PotionId, ...] = ()
    reserved: tuple[PotionId, ...] = ()
    creatures: tuple[CreatureId, ...] = ()
    """The active ones, oldest first."""
    released: tuple[CreatureId, ...] = ()
    forests: tuple[ForestId, ...] = ()
    tokens: int = 0
    """VP tokens."""


class State(Struct):
    """Everything about a game at one moment.

    A deck is the ids still in it, in rising order, and chance picks one at each draw. So a state
    holds no future.
    """

    ruleset: Ruleset
    rules_version: int
    """The one that the game was made with. A rule that has changed branches on it."""
    characters: bool
    seats: list[Holdings]
    forest_deck: tuple[ForestId, ...]
    potion_deck: tuple[PotionId, ...]
    piles: dict[Season, tuple[CreatureId, ...]]
    """The Creatures that are face down."""
    shown: dict[Season, CreatureId] = {}
    market: tuple[PotionId, ...] = ()
    revealed: PotionId | None = None
    potions_drawn: int = 0
    rerolls: int = 0
    over: bool = False
    time_called: bool = False
    """Whether the lap under way is the last (9.5). Whoever runs the game sets it."""

    # The round.
    round: int = 0
    """From 1, or 0 before the deal."""
    first_seat: Seat = 0
    night: bool = False
    dealt: tuple[ForestId, ...] = ()
    row: tuple[ForestId, ...] = ()
    """Those of `dealt` that have not been claimed or discarded."""
    faces: dict[DieId, Face] = {}
    stacks: dict[SpaceId, tuple[DieId, ...]] = {}
    """The dice on each occupied space, from the bottom up."""
    aside: tuple[DieId, ...] = ()
    scorched: frozenset[SpaceId] = frozenset()
    recycled: bool = False

    # The turn.
    turn: int = 0
    """How many turns have begun."""
    turn_seat: Seat | None = None
    """None while the end of a round is being settled."""
    placed: bool = False
    brewed: bool = False
    drank: bool = False
    has_scorched: bool = False
    resting: tuple[CreatureId, ...] = ()
    """Creatures with no further part in the latest placement: trained in it, or used up."""
    choices: tuple[Choice, ...] = ()
    """The open choice, and then those that wait behind it."""

    @property
    def to_act(self) -> Seat | None:
        """None before the deal and after the end."""
        return self.choices[0].seat if self.choices else self.turn_seat

    @property
    def starter(self) -> Seat | None:
        """The first round's first seat, which each round moves on by one. None before the deal."""
        return (self.first_seat - self.round + 1) % len(self.seats) if self.round else None

    @property
    def village(self) -> tuple[Space, ...]:
        return self.ruleset.night if self.night else self.ruleset.day

    @property
    def scorch_tokens(self) -> int:
        """How many are left."""
        return self.ruleset.numbers.scorch_tokens - len(self.scorched)

    def copy(self) -> "State":
        twin = replace(self)
        twin.seats = list(map(replace, self.seats))
        twin.piles = self.piles.copy()
        twin.shown = self.shown.copy()
        twin.faces = self.faces.copy()
        twin.stacks = self.stacks.copy()
        return twin

    def seen_by(self, seat: Seat | None) -> "State":
        """A copy with only what `seat`, or a spectator, may know (12.2).

        Other seats' hands and drunk Potions become `HIDDEN`. Those cards join the deck, which would
        otherwise give them away by what it lacks. `guess_hidden` deals them out again.
        """
        seen = self.copy()
        if self.over:
            return seen
        unseen = set(self.potion_deck)
        for other, holdings in enumerate(seen.seats):
            if other != seat:
                unseen.update(holdings.hand, holdings.drunk)
                holdings.hand = (HIDDEN,) * len(holdings.hand)
                holdings.drunk = (HIDDEN,) * len(holdings.drunk)
        seen.potion_deck = tuple(sorted(unseen - {HIDDEN}))
        return seen

    def dice_of(self, seat: Seat) -> range:
        """The dice that `seat` rolls, Forage dice first."""
        count = self.ruleset.numbers.forage_dice + self.ruleset.numbers.element_dice
        return range(seat * count + 1, (seat + 1) * count + 1)

    def owner(self, die: DieId) -> Seat | None:
        """The seat whose colour a die has. An Element die has none."""
        return self.ruleset.owner(die)

    def die_showing(self, seat: Seat, face: Face) -> DieId:
        """The first of the dice in a seat's pool that show `face`."""
        return next(die for die in self.seats[seat].pool if self.faces[die] is face)

    def placed_dice(self) -> list[DieId]:
        return sorted(chain.from_iterable(self.stacks.values()))

    def space_of(self, die: DieId) -> SpaceId:
        """Where a placed die is."""
        return next(space for space, stack in self.stacks.items() if die in stack)

    def forest_space_ids(self) -> list[SpaceId]:
        """The row's spaces in printed order. A scorched one is no space at all (4.10)."""
        spaces: list[SpaceId] = []
        for forest in self.row:
            spaces += self.ruleset.forests[forest].space_ids
        return list(filterfalse(self.scorched.__contains__, spaces)) if self.scorched else spaces

    def forest_spaces(self) -> list[Space]:
        return list(map(self.ruleset.spaces.__getitem__, self.forest_space_ids()))

    def empty_forest_spaces(self) -> list[Space]:
        empty = filterfalse(self.stacks.__contains__, self.forest_space_ids())
        return list(map(self.ruleset.spaces.__getitem__, empty))

    def active_creatures(self, seat: Seat) -> list[Creature]:
        return list(map(self.ruleset.creatures.__getitem__, self.seats[seat].creatures))

    def creatures_taking_part(self, seat: Seat) -> list[Creature]:
        """Those that can still react to the placement under way (3.6)."""
        cards, resting = self.ruleset.creatures, self.resting
        return [cards[card] for card in self.seats[seat].creatures if card not in resting]

    def creature_limit(self, seat: Seat) -> int:
        tamer = self.seats[seat].character is Character.TAMER
        return self.ruleset.numbers.creature_limit + tamer

    def seats_from(self, first: Seat) -> Iterator[Seat]:
        """Every seat once, in turn order."""
        count = len(self.seats)
        return ((first + step) % count for step in range(count))


def new_state(
    ruleset: Ruleset, seat_count: int, characters: bool = False, rules_version: int = RULES_VERSION
) -> State:
    """A game before the deal. `set_up` deals it."""
    if seat_count not in SEAT_COUNTS:
        raise ValueError(f"A game has 2, 3 or 4 seats, not {seat_count}.")
    forests, creatures = ruleset.forests.values(), ruleset.creatures.values()
    return State(
        ruleset=ruleset,
        rules_version=rules_version,
        characters=characters,
        seats=[Holdings() for _ in range(seat_count)],
        forest_deck=tuple(card.id for card in forests if card.min_players <= seat_count),
        potion_deck=tuple(ruleset.potions),
        piles={
            season: tuple(card.id for card in creatures if card.season is season)
            for season in Season
        },
    )
