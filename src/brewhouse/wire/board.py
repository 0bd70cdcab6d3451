"""Boards and hands. A board is built from what may be seen, never stripped down to it."""

from operator import attrgetter

from brewhouse.rules import State
from brewhouse.v1 import board_pb2
from brewhouse.v1.board_pb2 import Board
from brewhouse.wire import board_parts

_TURN, _VILLAGE, _MARKET, _PILES, _SUPPLY, _FIRST_FOREST = range(6)

_layout = attrgetter("round", "dealt", "row", "night", "over", "forest_deck")
"""What many parts depend on, and few moves change."""
_market = attrgetter("market", "revealed", "potion_deck")


def encode_board(state: State) -> Board:
    return Board.FromString(b"".join(serialized_parts(state)))


def serialized_parts(state: State) -> tuple[bytes, ...]:
    """Serialized `Board`s with one part each, which joined are the whole board.

    A part keeps its position all game, so those that differ from an earlier call's, joined, are a
    partial board for `brewhouse.boards.merge_board`.
    """
    return BoardEncoder().parts(state)


class BoardEncoder:
    """Gives `serialized_parts` for one game's states, in any order.

    A move changes two or three parts, so it compares each state with the last, and keeps the rest.
    """

    def __init__(self) -> None:
        self._last: State | None = None
        self._parts: list[bytes] = []
        self._dice = board_parts.Dice()

    def parts(self, state: State) -> tuple[bytes, ...]:
        last, self._last = self._last, None
        if last is None or _layout(state) != _layout(last) or _placed_die_turned(state, last):
            self._encode_all(state)
        else:
            self._encode_changes(state, last)
        self._last = state.copy()
        return tuple(self._parts)

    def _encode_all(self, state: State) -> None:
        dice = self._dice
        dice.follow(state)
        slots = state.dealt or (0,) * state.ruleset.numbers.row_size(len(state.seats))
        self._parts = [
            board_parts.turn(state),
            board_parts.village(state, dice),
            board_parts.market(state),
            board_parts.piles(state),
            board_parts.supply(state, dice),
            *(board_parts.forest(state, dice, slot, card) for slot, card in enumerate(slots)),
            *(board_parts.seat(state, dice, seat) for seat in range(len(state.seats))),
        ]

    def _encode_changes(self, state: State, last: State) -> None:
        encoded, dice = self._parts, self._dice
        encoded[_TURN] = board_parts.turn(state)
        if _market(state) != _market(last):
            encoded[_MARKET] = board_parts.market(state)
        if state.shown != last.shown or state.piles != last.piles:
            encoded[_PILES] = board_parts.piles(state)
        scorched = state.scorched ^ last.scorched
        if state.aside != last.aside or scorched:
            encoded[_SUPPLY] = board_parts.supply(state, dice)

        every_seat = state.faces != last.faces
        if every_seat:
            dice.follow(state)

        touched = dict(state.stacks.items() ^ last.stacks.items())
        for space in map(state.ruleset.spaces.__getitem__, (*touched, *scorched)):
            if space.creature is not None:
                every_seat = True
            elif space.forest is None:
                encoded[_VILLAGE] = board_parts.village(state, dice)
            elif space.forest in state.dealt:
                slot = state.dealt.index(space.forest)
                encoded[_FIRST_FOREST + slot] = board_parts.forest(state, dice, slot, space.forest)

        first_seat = len(encoded) - len(state.seats)
        for seat, holdings in enumerate(state.seats):
            if every_seat or holdings != last.seats[seat]:
                encoded[first_seat + seat] = board_parts.seat(state, dice, seat)


def encode_hand(state: State, seat: int) -> board_pb2.Hand:
    holdings, cards = state.seats[seat], state.ruleset.potions
    points = sum([cards[potion].points for potion in holdings.hand + holdings.drunk if potion])
    return board_pb2.Hand(seat=seat, potions=holdings.hand, drunk=holdings.drunk, points=points)


def _placed_die_turned(state: State, last: State) -> bool:
    if state.faces == last.faces:
        return False
    out_of_pools = (*state.placed_dice(), *state.aside)
    return any(state.faces[die] is not last.faces[die] for die in out_of_pools)
