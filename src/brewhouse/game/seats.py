"""Who sits in a game, and who has come and gone."""

from collections.abc import Sequence

from msgspec import Struct

from brewhouse.game.errors import BrokenLogError
from brewhouse.v1 import log_pb2
from brewhouse.v1.game_setup_pb2 import BotLevel, Occupant

_SEAT_COUNTS = range(2, 5)


class Seat(Struct):
    """One seat. A version is 0 until the seat has pledged, joined or left; a bot's stay 0."""

    player_id: str
    bot_level: BotLevel.ValueType
    pledge: bytes = b""
    pledge_version: int = 0
    entropy: bytes = b""
    join_version: int = 0
    departure_reason: log_pb2.DepartureReason.ValueType = log_pb2.DEPARTURE_REASON_UNSPECIFIED
    departure_version: int = 0

    @property
    def joined(self) -> bool:
        return bool(self.bot_level or self.join_version)

    @property
    def awaited(self) -> bool:
        return not (self.joined or self.departure_version)

    @property
    def bound(self) -> bool:
        """Whether it is past choosing its entropy."""
        return bool(self.pledge_version) or not self.awaited

    @property
    def actor(self) -> log_pb2.Actor.ValueType:
        """Who makes this seat's moves."""
        if self.departure_version:
            return log_pb2.ACTOR_STAND_IN
        return log_pb2.ACTOR_BOT if self.bot_level else log_pb2.ACTOR_PLAYER


def seats_for(occupants: Sequence[Occupant]) -> list[Seat]:
    """The seats of a game that has just been made."""
    players = [occupant.player_id for occupant in occupants if occupant.player_id]
    if len(occupants) not in _SEAT_COUNTS:
        raise BrokenLogError(f"A game has 2 to 4 seats, not {len(occupants)}.")
    if any(bool(occupant.player_id) == bool(occupant.bot_level) for occupant in occupants):
        raise BrokenLogError("Each seat must hold either a player or a bot.")
    if not players or len(set(players)) < len(players):
        raise BrokenLogError("A game needs a player, and no player can have two seats.")
    return [Seat(occupant.player_id, occupant.bot_level) for occupant in occupants]


def note_comings_and_goings(seats: Sequence[Seat], entry: log_pb2.EntryContent) -> None:
    if entry.HasField("pledge"):
        seat = seats[entry.seat]
        seat.pledge, seat.pledge_version = entry.pledge.value, entry.version
    if entry.HasField("join"):
        seat = seats[entry.seat]
        seat.entropy, seat.join_version = entry.join.entropy, entry.version
    for departure in entry.departures:
        seat = seats[departure.seat]
        seat.departure_reason, seat.departure_version = departure.reason, entry.version


def others_are_bound(seats: Sequence[Seat], seat: int) -> bool:
    """Whether `seat` can reveal its entropy, and nobody choose theirs to suit it."""
    return all(other.bound for number, other in enumerate(seats) if number != seat)
