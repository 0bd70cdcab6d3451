"""Keeps a board current on a stream that sends only changes. It needs no rule."""

from brewhouse.v1 import board_pb2

__all__ = ["merge_board"]


def merge_board(board: board_pb2.Board, changes: board_pb2.Board) -> None:
    """Replaces, in place, each part of `board` that `changes` has.

    Protobuf's own `MergeFrom` won't do: it would append to lists, and keep what has become zero.
    """
    for name in ("turn", "village", "market", "piles", "supply"):
        if changes.HasField(name):
            getattr(board, name).CopyFrom(getattr(changes, name))
    for forest in changes.forests:
        known = forest.slot < len(board.forests)
        (board.forests[forest.slot] if known else board.forests.add()).CopyFrom(forest)
    for seat in changes.seats:
        known = seat.seat < len(board.seats)
        (board.seats[seat.seat] if known else board.seats.add()).CopyFrom(seat)
