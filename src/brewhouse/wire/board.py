"""Boards, hands and scores. A board is built from what may be seen, never stripped down to it.

Each part of a board is a pure function of a few small values, and cached by them. A move changes
two or three parts, so the others cost only a look-up.
"""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, TypeAlias

from msgspec.structs import asdict, astuple

from brewhouse.rules import (
    Character,
    Choice,
    Face,
    Holdings,
    Ingredients,
    Ruleset,
    Score,
    Season,
    State,
)
from brewhouse.rules.control import majority
from brewhouse.rules.pieces import DieId, SpaceId
from brewhouse.rules.scoring import score
from brewhouse.v1 import board_pb2
from brewhouse.v1.board_pb2 import Board
from brewhouse.wire.mirror import plain

_Stack: TypeAlias = tuple[DieId, ...] | None

_SEASONS = tuple(Season)
_cached = lru_cache(maxsize=1 << 13)


class _Pieces:
    """A ruleset's spaces and a roll of the dice: what mostly stays the same for a whole round.

    It hashes by identity, so the parts' cache keys need only name dice, not describe them.
    """

    def __init__(self, ruleset: Ruleset, faces: tuple[Face, ...]) -> None:
        self.ruleset = ruleset
        dice = [(die, face, ruleset.owner(die)) for die, face in enumerate(faces, 1)]
        self.dice = {die[0]: _die(*die) for die in dice}
        self.in_pool = {die[0]: _die_in_pool(*die) for die in dice}

    def stacks(self, stacks: Iterable[tuple[SpaceId, _Stack]]) -> list[Board.Stack]:
        return [
            Board.Stack(space=space, dice=[self.dice[die] for die in stack])
            for space, stack in stacks
            if stack
        ]


_pieces = lru_cache(maxsize=1 << 12)(_Pieces)


def encode_board(state: State) -> Board:
    return Board.FromString(b"".join(board_parts(state)))


def board_parts(state: State) -> tuple[bytes, ...]:
    """Serialized `Board`s with one part each, which joined are the whole board.

    A part keeps its position all game, so those that differ from an earlier call's, joined, are a
    partial board for `brewhouse.boards.merge_board`.
    """
    ruleset, stack_on = state.ruleset, state.stacks.get
    # Dice are first rolled in the order of their ids, and a dict keeps that order.
    pieces = _pieces(ruleset, tuple(state.faces.values()))
    village = ruleset.village_space_ids[state.night]
    return (
        _turn(state),
        _village(pieces, state.night, village, tuple(map(stack_on, village))),
        _market(state.market, state.revealed, len(state.potion_deck)),
        _piles(tuple([(state.shown.get(s), len(state.piles[s])) for s in _SEASONS])),
        _supply(pieces, state.scorch_tokens, len(state.forest_deck), state.aside),
        *_forests(state, pieces),
        *_seats(state, pieces),
    )


def encode_hand(state: State, seat: int) -> board_pb2.Hand:
    holdings, cards = state.seats[seat], state.ruleset.potions
    points = sum([cards[potion].points for potion in holdings.hand + holdings.drunk if potion])
    return board_pb2.Hand(seat=seat, potions=holdings.hand, drunk=holdings.drunk, points=points)


def encode_score(score: Score) -> board_pb2.Score:
    return board_pb2.Score(total=score.total, **asdict(score))


def _turn(state: State) -> bytes:
    return _turn_part(
        state.round,
        state.first_seat,
        state.to_act,
        state.turn,
        state.placed,
        state.brewed,
        state.drank,
        state.choices[0] if state.choices else None,
        state.round > 0 and state.turn_seat is None,
    )


def _forests(state: State, pieces: _Pieces) -> list[bytes]:
    ruleset, stack_on = state.ruleset, state.stacks.get
    slots = state.dealt or (0,) * ruleset.numbers.row_size(len(state.seats))
    parts = []
    for slot, card in enumerate(slots):
        if card in state.row:
            spaces = ruleset.forests[card].space_ids
            scorched = state.scorched and state.scorched.intersection(spaces)
            parts.append(_forest(pieces, slot, card, tuple(map(stack_on, spaces)), scorched))
        else:
            parts.append(Board(forests=[Board.Forest(slot=slot)]).SerializeToString())
    return parts


def _seats(state: State, pieces: _Pieces) -> list[bytes]:
    dens = state.ruleset.dens
    occupied = sorted(dens.keys() & state.stacks.keys())
    parts = []
    for seat, holdings in enumerate(state.seats):
        owned = holdings.creatures + holdings.released if occupied else ()
        stacks = [(den, state.stacks[den]) for den in occupied if dens[den] in owned]
        parts.append(_seat(pieces, seat, astuple(holdings), tuple(stacks), state.over))
    return parts


@_cached
def _turn_part(
    round_number: int,
    first_seat: int,
    seat_to_act: int | None,
    number: int,
    placed: bool,
    brewed: bool,
    drank: bool,
    choice: Choice | None,
    round_over: bool,
) -> bytes:
    turn = Board.Turn(
        round=round_number,
        first_seat=first_seat,
        seat_to_act=seat_to_act,
        number=number,
        placed=placed,
        brewed=brewed,
        drank=drank,
        choice=plain(choice),
        round_over=round_over,
    )
    return Board(turn=turn).SerializeToString()


@_cached
def _village(
    pieces: _Pieces, night: bool, spaces: tuple[SpaceId, ...], stacks: tuple[_Stack, ...]
) -> bytes:
    village = Board.Village(night=night, stacks=pieces.stacks(zip(spaces, stacks, strict=True)))
    return Board(village=village).SerializeToString()


@_cached
def _market(potions: tuple[int, ...], revealed: int | None, deck_size: int) -> bytes:
    market = Board.Market(potions=potions, revealed=revealed or 0, deck_size=deck_size)
    return Board(market=market).SerializeToString()


@_cached
def _piles(piles: tuple[tuple[int | None, int], ...]) -> bytes:
    messages = [
        Board.Pile(season=plain(season), top=top or 0, size=face_down + (top is not None))
        for season, (top, face_down) in zip(_SEASONS, piles, strict=True)
    ]
    return Board(piles=Board.Piles(piles=messages)).SerializeToString()


@_cached
def _supply(pieces: _Pieces, scorch_tokens: int, forests: int, aside: tuple[DieId, ...]) -> bytes:
    dice = [pieces.dice[die] for die in aside]
    supply = Board.Supply(scorch_tokens=scorch_tokens, forest_deck_size=forests, set_aside=dice)
    return Board(supply=supply).SerializeToString()


@_cached
def _forest(
    pieces: _Pieces, slot: int, card: int, stacks: tuple[_Stack, ...], scorched: frozenset[SpaceId]
) -> bytes:
    spaces = pieces.ruleset.forests[card].space_ids
    forest = Board.Forest(
        slot=slot,
        forest=card,
        stacks=pieces.stacks(zip(spaces, stacks, strict=True)),
        scorched=sorted(scorched),
        controller=majority([pieces.ruleset.owner(stack[-1]) for stack in stacks if stack]),
    )
    return Board(forests=[forest]).SerializeToString()


@_cached
def _seat(
    pieces: _Pieces,
    seat: int,
    fields: tuple[Any, ...],
    stacks: tuple[tuple[SpaceId, _Stack], ...],
    scored: bool,
) -> bytes:
    """Nearly every move changes a seat, so this part is itself joined from cached fields."""
    holdings = Holdings(*fields)
    cards = _cards(
        seat,
        holdings.character,
        len(holdings.hand),
        len(holdings.drunk),
        holdings.reserved,
        holdings.creatures,
        holdings.released,
        holdings.forests,
    )
    if not scored:
        holdings.hand = holdings.drunk = ()
    pool = b"".join([pieces.in_pool[die] for die in holdings.pool])
    tokens = _ingredients(holdings.ingredients) + _score(score(pieces.ruleset, holdings))

    board = Board()
    message = board.seats.add()
    message.MergeFromString(cards + pool + tokens)
    if stacks:
        message.stacks.extend(pieces.stacks(stacks))
    return board.SerializeToString()


@_cached
def _cards(
    seat: int,
    character: Character | None,
    hand_size: int,
    drunk_count: int,
    reserved: tuple[int, ...],
    creatures: tuple[int, ...],
    released: tuple[int, ...],
    forests: tuple[int, ...],
) -> bytes:
    return Board.Seat(
        seat=seat,
        character=plain(character),
        hand_size=hand_size,
        drunk_count=drunk_count,
        reserved=reserved,
        creatures=creatures,
        released=released,
        forests=forests,
    ).SerializeToString()


@_cached
def _ingredients(heap: Ingredients) -> bytes:
    return Board.Seat(ingredients=plain(heap)).SerializeToString()


@_cached
def _score(points: Score) -> bytes:
    return Board.Seat(score=encode_score(points)).SerializeToString()


@_cached
def _die(die: DieId, face: Face, owner: int | None) -> Board.Die:
    """The message is shared, which is safe since a constructor copies what it is given."""
    return Board.Die(id=die, face=plain(face), seat=owner)


@_cached
def _die_in_pool(die: DieId, face: Face, owner: int | None) -> bytes:
    return Board.Seat(pool=[_die(die, face, owner)]).SerializeToString()
