"""A game on its way into an export, and the filters that it must pass."""

from dataclasses import dataclass

from brewhouse.errors import BrewhouseError
from brewhouse.record import Correction, Record
from brewhouse.v1.history_pb2 import FinishedGame


@dataclass(frozen=True)
class Found:
    game: FinishedGame
    correction: Correction | None
    record: Record | None = None
    """Not fetched for an export that needs only results."""
    data: bytes = b""
    """The record as a server sent it."""

    @property
    def rated(self) -> bool:
        return self.game.result.rated and not (self.correction and self.correction.voided)


@dataclass(frozen=True)
class LeftOut:
    name: str
    why: str


@dataclass(frozen=True)
class Filters:
    since_ms: int | None = None
    until_ms: int | None = None
    """The first moment that is too late."""
    player: str | None = None
    ruleset: str | None = None
    seats: int | None = None
    rated: bool | None = None

    def admit(self, found: Found) -> bool:
        game = found.game
        return (
            (self.since_ms is None or self.since_ms <= game.end_time_ms)
            and (self.until_ms is None or game.end_time_ms < self.until_ms)
            and self.player in (None, *(seat.player_id for seat in game.occupants))
            and self.ruleset in (None, game.settings.ruleset)
            and self.seats in (None, len(game.occupants))
            and self.rated in (None, found.rated)
        )


def summary_of(record: Record) -> FinishedGame:
    """What the lists would say of it, less who started, the ratings and any correction."""
    if record.damage:
        raise BrewhouseError(str(record.damage))
    create, last = record.entries[0].content.create, record.entries[-1].content
    return FinishedGame(
        game_id=create.game_id,
        settings=create.settings,
        occupants=create.occupants,
        result=last.result if last.HasField("result") else None,
        end_time_ms=last.time_ms,
        version=last.version,
        ruleset_hash=create.ruleset_hash,
        tournament_id=create.tournament_id,
    )
