"""Boards, hands and scores. A board is built from what may be seen, never stripped down to it.

Each part of a board is a pure function of a few small values, and cached by them. A move changes
two or three parts, so the others cost only a look-up.
"""

from functools import lru_cache
from typing import Any, TypeAlias

from msgspec.structs import astuple

from brewhouse.rules import Choice, Face, Holdings, Ruleset, Score, Season, State
from brewhouse.rules.control import majority
from brewhouse.rules.scoring import score
from brewhouse.v1 import board_pb2
from brewhouse.v1.board_pb2 import Board
from brewhouse.wire.mirror import plain

_Die: TypeAlias = tuple[int, Face, int | None]
"""An id, a face and an owner."""
_Stack: TypeAlias = tuple[int, tuple[_Die, ...]]

_SEASONS = tuple(Season)
_cached = lru_cache(maxsize=1 << 13)


def encode_board(state: State) -> Board:
    return Board.FromString(b"".join(board_parts(state)))


def board_parts(state: State) -> tuple[bytes, ...]:
    """Serialized `Board`s with one part each, which joined are the whole board.

    A part keeps its position all game, so those that differ from an earlier call's, joined, are a
    partial board for `brewhouse.boards.merge_board`.
    """
    in_village: list[_Stack] = []
    in_forests: dict[int, list[_Stack]] = {}
    on_creatures: dict[int, _Stack] = {}
    for space_id, dice in sorted(state.stacks.items()):
        space, stack = state.ruleset.spaces[space_id], (space_id, _dice(state, dice))
        if space.forest is not None:
            in_forests.setdefault(space.forest, []).append(stack)
        elif space.creature is not None:
            on_creatures[space.creature] = stack
        else:
            in_village.append(stack)

    return (
        _turn(state),
        _village(state.night, tuple(in_village)),
        _market(state.market, state.revealed, len(state.potion_deck)),
        _piles(tuple([(state.shown.get(s), len(state.piles[s])) for s in _SEASONS])),
        _supply(state.scorch_tokens, len(state.forest_deck), _dice(state, state.aside)),
        *_forests(state, in_forests),
        *_seats(state, on_creatures),
    )


def encode_hand(state: State, seat: int) -> board_pb2.Hand:
    holdings, cards = state.seats[seat], state.ruleset.potions
    points = sum([cards[potion].points for potion in holdings.hand + holdings.drunk if potion])
    return board_pb2.Hand(seat=seat, potions=holdings.hand, drunk=holdings.drunk, points=points)


def encode_score(score: Score) -> board_pb2.Score:
    return board_pb2.Score(total=score.total, **plain(score))


def _dice(state: State, dice: tuple[int, ...]) -> tuple[_Die, ...]:
    return tuple([(die, state.faces[die], state.owner(die)) for die in dice])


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


def _forests(state: State, stacks: dict[int, list[_Stack]]) -> list[bytes]:
    scorched: dict[int | None, tuple[int, ...]] = {}
    for space in sorted(state.scorched):
        forest = state.ruleset.spaces[space].forest
        scorched[forest] = (*scorched.get(forest, ()), space)
    slots = state.dealt or (0,) * state.ruleset.numbers.row_size(len(state.seats))
    return [
        _forest(slot, forest, tuple(stacks.get(forest, ())), scorched.get(forest, ()))
        if forest in state.row
        else _forest(slot, None, (), ())
        for slot, forest in enumerate(slots)
    ]


def _seats(state: State, on_creatures: dict[int, _Stack]) -> list[bytes]:
    parts = []
    for seat, holdings in enumerate(state.seats):
        cards = holdings.creatures + holdings.released if on_creatures else ()
        stacks = tuple([on_creatures[card] for card in cards if card in on_creatures])
        pool = _dice(state, holdings.pool)
        parts.append(_seat(state.ruleset, seat, astuple(holdings), pool, stacks, state.over))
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
def _village(night: bool, stacks: tuple[_Stack, ...]) -> bytes:
    return Board(village=Board.Village(night=night, stacks=map(_stack, stacks))).SerializeToString()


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
def _supply(scorch_tokens: int, forests: int, aside: tuple[_Die, ...]) -> bytes:
    supply = Board.Supply(
        scorch_tokens=scorch_tokens, forest_deck_size=forests, set_aside=map(_die, aside)
    )
    return Board(supply=supply).SerializeToString()


@_cached
def _forest(
    slot: int, card: int | None, stacks: tuple[_Stack, ...], scorched: tuple[int, ...]
) -> bytes:
    forest = Board.Forest(
        slot=slot,
        forest=card or 0,
        stacks=map(_stack, stacks),
        scorched=scorched,
        controller=majority([owner for _, (*_, (_, _, owner)) in stacks]),
    )
    return Board(forests=[forest]).SerializeToString()


@_cached
def _seat(
    ruleset: Ruleset,
    seat: int,
    fields: tuple[Any, ...],
    pool: tuple[_Die, ...],
    stacks: tuple[_Stack, ...],
    scored: bool,
) -> bytes:
    holdings = Holdings(*fields)
    hand_size, drunk_count = len(holdings.hand), len(holdings.drunk)
    if not scored:
        holdings.hand = holdings.drunk = ()
    message = Board.Seat(
        seat=seat,
        character=plain(holdings.character),
        pool=map(_die, pool),
        ingredients=plain(holdings.ingredients),
        hand_size=hand_size,
        drunk_count=drunk_count,
        reserved=holdings.reserved,
        creatures=holdings.creatures,
        released=holdings.released,
        forests=holdings.forests,
        stacks=map(_stack, stacks),
        score=encode_score(score(ruleset, holdings)),
    )
    return Board(seats=[message]).SerializeToString()


@_cached
def _stack(stack: _Stack) -> Board.Stack:
    space, dice = stack
    return Board.Stack(space=space, dice=map(_die, dice))


@_cached
def _die(die: _Die) -> Board.Die:
    die_id, face, owner = die
    return Board.Die(id=die_id, face=plain(face), seat=owner)
