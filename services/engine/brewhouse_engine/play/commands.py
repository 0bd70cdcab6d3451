"""The commands other than a player's move. Each does nothing when it has been done already."""

from brewhouse import rules
from brewhouse.game.clocks import EntryTime
from brewhouse.game.game import Game
from brewhouse.game.referee import Referee
from brewhouse.v1.log_pb2 import AddTime
from brewhouse_engine.games.repository import Command


def join(seat: int, entropy: bytes, seed_commitment: bytes) -> Command:
    def command(referee: Referee, at: EntryTime) -> bytes | None:
        if referee.game.seats[seat].joined:
            return None
        return referee.join(seat, entropy, seed_commitment, at)

    return command


def resign(seat: int) -> Command:
    def command(referee: Referee, at: EntryTime) -> bytes | None:
        game = referee.game
        return (
            None if game.result or game.seats[seat].departure_version else referee.resign(seat, at)
        )

    return command


def call_off(referee: Referee, at: EntryTime) -> bytes | None:
    return None if referee.game.result else referee.call_off(at)


def pause(referee: Referee, at: EntryTime) -> bytes | None:
    return None if referee.game.result or referee.game.paused else referee.pause(at)


def resume(referee: Referee, at: EntryTime) -> bytes | None:
    return None if referee.game.result or not referee.game.paused else referee.resume(at)


def add_time(added_time: AddTime, digest: bytes) -> Command:
    def command(referee: Referee, at: EntryTime) -> bytes | None:
        game = referee.game
        if game.result or digest in game.added_time_digests:
            return None
        return referee.add_time(
            added_time.seat if added_time.HasField("seat") else None, added_time.seconds, at, digest
        )

    return command


def server_move(chosen_in: Game, action: rules.Action) -> Command:
    """A bot's or a stand-in's. The game may have moved on while it thought."""

    def command(referee: Referee, at: EntryTime) -> bytes | None:
        seat = referee.game.seat_to_act
        if seat is None or referee.game.hash != chosen_in.hash:
            return None
        return referee.act(seat, action, at)

    return command
