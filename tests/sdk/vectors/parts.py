"""A vector, and the short games that vectors are made from."""

from typing import NamedTuple

from brewhouse.game.chain import commit_to
from brewhouse.record import KeptReceipt
from tests.game.games import (
    JOIN_MS,
    ScriptedGame,
    entropy_of,
    joined,
    parsed,
)


class Vector(NamedTuple):
    name: str
    about: str
    verdict: str
    record: bytes
    receipts: tuple = ()
    keys: tuple = ()
    chance: str = "unproven"
    more: dict | None = None


def tiny_game(seats="pp", **options):
    """Seat 0 pledges at version 2, seat 1 joins at 3, and seat 0 at 4. Seat 0 resigns at 5."""
    script = ScriptedGame(seats, **options)
    script.pledge(0)
    script.join(1)
    script.join(0)
    if script.game.seats[-1].awaited:
        script.do("time_out", after=JOIN_MS)
    script.do("resign", 0)
    return script


def paired_game():
    return tiny_game(tournament_id="cup", first_seat=1 - tiny_game().game.state.first_seat)


def joining_receipt(script, version=4):
    return KeptReceipt(script.receipt(version), entropy_of(0), commit_to(script.seed))


def lines_changed(record, change):
    change(lines := parsed(record))
    return joined(lines)
