"""The parts of a board, each a serialized `Board` that has nothing else.

Serialized fields can be joined in any order, so a part is put together from small cached pieces.
"""

from collections.abc import Iterable
from functools import lru_cache

from msgspec.structs import asdict, replace

from brewhouse.rules import Character, Choice, Face, Ingredients, Score, Season, State
from brewhouse.rules.control import majority
from brewhouse.rules.pieces import DieId, SpaceId
from brewhouse.rules.scoring import score
from brewhouse.v1 import board_pb2
from brewhouse.v1.board_pb2 import Board
from brewhouse.wire.convert import plain
from brewhouse.wire.framing import field

_SEASONS = tuple(Season)
_cached = lru_cache(maxsize=1 << 12)


class Dice:
    """One game's dice, each encoded as a field of each of the places where it can lie."""

    def __init__(self) -> None:
        self.owners: dict[DieId, int | None] = {}
        self.in_pool: dict[DieId, bytes] = {}
        self.in_stack: dict[DieId, bytes] = {}
        self.set_aside: dict[DieId, bytes] = {}
        self._faces: dict[DieId, Face] = {}

    def follow(self, state: State) -> None:
        """Takes in the dice that have been rolled or turned."""
        for die, face in state.faces.items() - self._faces.items():
            if die not in self.owners:
                self.owners[die] = state.owner(die)
            self._faces[die] = face
            fields = _die(die, face, self.owners[die])
            self.in_pool[die], self.in_stack[die], self.set_aside[die] = fields

    def stacked(self, number: int, state: State, spaces: Iterable[SpaceId]) -> bytes:
        """The stacks on those of `spaces` that have one, as the repeated field `number`."""
        stacks, listed, fields = state.stacks, self.in_stack.__getitem__, b""
        for space in filter(stacks.__contains__, spaces):
            fields += field(number, _space(space) + b"".join(map(listed, stacks[space])))
        return fields


def encode_score(score: Score) -> board_pb2.Score:
    return board_pb2.Score(total=score.total, **asdict(score))


def turn(state: State) -> bytes:
    return field(
        Board.TURN_FIELD_NUMBER,
        _round(state.round, state.first_seat, state.round > 0 and state.turn_seat is None)
        + _turn(state.to_act, state.turn, state.placed, state.brewed, state.drank)
        + (_choice(state.choices[0]) if state.choices else b""),
    )


def village(state: State, dice: Dice) -> bytes:
    spaces = state.ruleset.village_space_ids[state.night]
    stacks = dice.stacked(Board.Village.STACKS_FIELD_NUMBER, state, spaces)
    return field(Board.VILLAGE_FIELD_NUMBER, _night(state.night) + stacks)


def market(state: State) -> bytes:
    message = Board.Market(
        potions=state.market, revealed=state.revealed or 0, deck_size=len(state.potion_deck)
    )
    return field(Board.MARKET_FIELD_NUMBER, message.SerializeToString())


def piles(state: State) -> bytes:
    each = [_pile(season, state.shown.get(season), len(state.piles[season])) for season in _SEASONS]
    return field(Board.PILES_FIELD_NUMBER, b"".join(each))


def supply(state: State, dice: Dice) -> bytes:
    message = Board.Supply(
        scorch_tokens=state.scorch_tokens, forest_deck_size=len(state.forest_deck)
    )
    aside = b"".join(map(dice.set_aside.__getitem__, state.aside))
    return field(Board.SUPPLY_FIELD_NUMBER, message.SerializeToString() + aside)


def forest(state: State, dice: Dice, slot: int, card: int) -> bytes:
    if card not in state.row:
        return field(Board.FORESTS_FIELD_NUMBER, _forest(slot, 0, None))
    spaces, stacks = state.ruleset.forests[card].space_ids, state.stacks
    owners = [dice.owners[stacks[space][-1]] for space in spaces if space in stacks]
    fields = _forest(slot, card, _majority(*owners))
    fields += dice.stacked(Board.Forest.STACKS_FIELD_NUMBER, state, spaces)
    if state.scorched and (scorched := state.scorched.intersection(spaces)):
        fields += Board.Forest(scorched=sorted(scorched)).SerializeToString()
    return field(Board.FORESTS_FIELD_NUMBER, fields)


def seat(state: State, dice: Dice, number: int) -> bytes:
    holdings, dens = state.seats[number], state.ruleset.dens
    shown = holdings if state.over else replace(holdings, hand=(), drunk=())
    fields = [
        _potions(number, holdings.character, len(holdings.hand), len(holdings.drunk)),
        _cards(holdings.reserved, holdings.creatures, holdings.released, holdings.forests),
        *map(dice.in_pool.__getitem__, holdings.pool),
        _ingredients(holdings.ingredients),
        _score(score(state.ruleset, shown)),
    ]
    if not dens.keys().isdisjoint(state.stacks):
        owned = holdings.creatures + holdings.released
        spaces = [den for den, creature in dens.items() if creature in owned]
        fields.append(dice.stacked(Board.Seat.STACKS_FIELD_NUMBER, state, spaces))
    return field(Board.SEATS_FIELD_NUMBER, b"".join(fields))


@_cached
def _die(die: DieId, face: Face, owner: int | None) -> tuple[bytes, bytes, bytes]:
    message = Board.Die(id=die, face=plain(face), seat=owner).SerializeToString()
    return (
        field(Board.Seat.POOL_FIELD_NUMBER, message),
        field(Board.Stack.DICE_FIELD_NUMBER, message),
        field(Board.Supply.SET_ASIDE_FIELD_NUMBER, message),
    )


@lru_cache(maxsize=8192)
def _space(space: SpaceId) -> bytes:
    return Board.Stack(space=space).SerializeToString()


@_cached
def _round(number: int, first_seat: int, over: bool) -> bytes:
    return Board.Turn(round=number, first_seat=first_seat, round_over=over).SerializeToString()


@_cached
def _turn(seat_to_act: int | None, number: int, placed: bool, brewed: bool, drank: bool) -> bytes:
    return Board.Turn(
        seat_to_act=seat_to_act, number=number, placed=placed, brewed=brewed, drank=drank
    ).SerializeToString()


@lru_cache(maxsize=8192)
def _choice(choice: Choice) -> bytes:
    return Board.Turn(choice=plain(choice)).SerializeToString()


@_cached
def _night(night: bool) -> bytes:
    return Board.Village(night=night).SerializeToString()


@_cached
def _pile(season: Season, top: int | None, face_down: int) -> bytes:
    pile = Board.Pile(season=plain(season), top=top or 0, size=face_down + (top is not None))
    return Board.Piles(piles=[pile]).SerializeToString()


@_cached
def _majority(*owners: int | None) -> int | None:
    return majority(list(owners))


@_cached
def _forest(slot: int, card: int, controller: int | None) -> bytes:
    return Board.Forest(slot=slot, forest=card, controller=controller).SerializeToString()


@_cached
def _potions(seat: int, character: Character | None, hand_size: int, drunk_count: int) -> bytes:
    return Board.Seat(
        seat=seat, character=plain(character), hand_size=hand_size, drunk_count=drunk_count
    ).SerializeToString()


@_cached
def _cards(
    reserved: tuple[int, ...],
    creatures: tuple[int, ...],
    released: tuple[int, ...],
    forests: tuple[int, ...],
) -> bytes:
    return Board.Seat(
        reserved=reserved, creatures=creatures, released=released, forests=forests
    ).SerializeToString()


@lru_cache(maxsize=8192)
def _ingredients(heap: Ingredients) -> bytes:
    return Board.Seat(ingredients=plain(heap)).SerializeToString()


@lru_cache(maxsize=8192)
def _score(points: Score) -> bytes:
    return Board.Seat(score=encode_score(points)).SerializeToString()
