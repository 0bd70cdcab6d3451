"""The commands other than a player's move. Each does nothing when it has been done already."""

from brewhouse import rules
from brewhouse.game.clocks import EntryTime
from brewhouse.game.game import Game
from brewhouse.game.referee import Referee
from brewhouse.v1.game_pb2 import PHASE_JOINING
from brewhouse.v1.log_pb2 import AddTime
from brewhouse_engine.games.repository import Command


def pledge(seat: int, value: bytes) -> Command:
    def command(referee: Referee, at: EntryTime) -> None:
        if not value or referee.game.seats[seat].pledge != value:
            referee.pledge(seat, value, at)

    return command


def join(seat: int, entropy: bytes, seed_commitment: bytes) -> Command:
    def command(referee: Referee, at: EntryTime) -> None:
        if not referee.game.seats[seat].joined:
            referee.join(seat, entropy, seed_commitment, at)

    return command


def resign(seat: int) -> Command:
    def command(referee: Referee, at: EntryTime) -> None:
        if not (referee.game.result or referee.game.seats[seat].departure_version):
            referee.resign(seat, at)

    return command


def call_off(referee: Referee, at: EntryTime) -> None:
    if not referee.game.result:
        referee.call_off(at)


def pause(referee: Referee, at: EntryTime) -> None:
    if not (referee.game.result or referee.game.paused):
        referee.pause(at)


def resume(referee: Referee, at: EntryTime) -> None:
    if referee.game.paused and not referee.game.result:
        referee.resume(at)


def add_time(added_time: AddTime, digest: bytes) -> Command:
    def command(referee: Referee, at: EntryTime) -> None:
        if not (referee.game.result or digest in referee.game.added_time_digests):
            seat = added_time.seat if added_time.HasField("seat") else None
            referee.add_time(seat, added_time.seconds, at, digest, taken_back=added_time.taken_back)

    return command


def call_time(taken_back: bool) -> Command:
    def command(referee: Referee, at: EntryTime) -> None:
        if not referee.game.result and referee.game.state.time_called == taken_back:
            referee.call_time(at, taken_back=taken_back)

    return command


def forfeit(seat: int) -> Command:
    def command(referee: Referee, at: EntryTime) -> None:
        if referee.game.phase == PHASE_JOINING and not referee.game.seats[seat].departure_version:
            referee.forfeit(seat, at)

    return command


def server_move(chosen_in: Game, action: rules.Action) -> Command:
    """A bot's or a stand-in's. The game may have moved on while it thought."""

    def command(referee: Referee, at: EntryTime) -> None:
        seat = referee.game.seat_to_act
        if seat is not None and referee.game.hash == chosen_in.hash:
            referee.act(seat, action, at)

    return command
