"""A tournament as its log has left it. Entrants, rounds and tables are numbered from 1."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum

from brewhouse.ids import derived_id
from brewhouse.tournament.errors import InvalidError
from brewhouse.v1 import tournament_log_pb2 as log
from brewhouse.v1 import tournament_view_pb2 as view

FORMAT_VERSION = 1


class Phase(IntEnum):
    REGISTRATION = view.TOURNAMENT_PHASE_REGISTRATION
    RUNNING = view.TOURNAMENT_PHASE_RUNNING
    FINISHED = view.TOURNAMENT_PHASE_FINISHED
    CANCELLED = view.TOURNAMENT_PHASE_CANCELLED


class Status(IntEnum):
    PLAYING = view.ENTRANT_STATUS_PLAYING
    WAITING = view.ENTRANT_STATUS_WAITING
    ABSENT = view.ENTRANT_STATUS_ABSENT
    DROPPED = view.ENTRANT_STATUS_DROPPED
    DISQUALIFIED = view.ENTRANT_STATUS_DISQUALIFIED
    ELIMINATED = view.ENTRANT_STATUS_ELIMINATED


@dataclass
class Entrant:
    number: int
    player_id: str
    rating: float | None
    from_roster: bool
    name_digests: list[bytes] = field(default_factory=list)
    """One for each time that they registered. The last is their name."""
    status: Status = Status.WAITING
    checked_in: bool = False


@dataclass
class Table:
    round: int
    number: int
    entrants: list[int]
    opened_version: int
    """The entry that started its latest game."""
    attempt: int = 1
    """Goes up each time the table is replayed."""
    placings: list[log.Placing] | None = None
    """The result, in seat order."""
    ruled: bool = False
    game_ended: bool = False

    @property
    def is_playing(self) -> bool:
        return self.placings is None and not self.game_ended


@dataclass
class Round:
    number: int
    version: int
    """The entry that paired it."""
    tables: list[Table]
    byes: list[int]
    knockout: bool

    @property
    def is_complete(self) -> bool:
        return all(table.placings is not None for table in self.tables)

    @property
    def entrants(self) -> list[int]:
        return [*(entrant for table in self.tables for entrant in table.entrants), *self.byes]

    def table(self, number: int) -> Table:
        if not 1 <= number <= len(self.tables):
            raise InvalidError(f"Round {self.number} has no table {number}.")
        return self.tables[number - 1]


@dataclass
class State:
    id: str = ""
    version: int = 0
    time_ms: int = 0
    create_time_ms: int = 0
    name_digest: bytes = b""
    settings: log.TournamentSettings = field(default_factory=log.TournamentSettings)
    organiser_id: str = ""
    judge_ids: list[str] = field(default_factory=list)
    invited_ids: set[str] = field(default_factory=set)
    phase: Phase = Phase.REGISTRATION
    paused: bool = False

    entrants: list[Entrant] = field(default_factory=list)
    by_player_id: dict[str, Entrant] = field(default_factory=dict)
    line: list[int] = field(default_factory=list)
    """Every entrant, in the order of their claim to a place."""
    seed: bytes = b""
    starters: list[int] = field(default_factory=list)
    """The field at the start."""
    seeds: list[int] = field(default_factory=list)
    """Everyone who has been in the field: the starters by rating, and then late entries."""
    cut: list[int] = field(default_factory=list)
    """Those who entered the knockout, best seed first."""

    rounds: list[Round] = field(default_factory=list)
    counted: dict[str, list[log.Placing]] = field(default_factory=dict)
    """How each game ended, by its id, whatever was ruled afterwards."""
    rewound: set[str] = field(default_factory=set)
    """The games that a restore has made void."""
    last_result_time_ms: int = 0
    rulings: list[log.TournamentEvent] = field(default_factory=list)
    requests: dict[tuple[str, bytes], log.TournamentEvent] = field(default_factory=dict)
    """The event that each actor's request made."""

    @property
    def is_closed(self) -> bool:
        """Whether only its entrants and judges may know who plays in it."""
        return self.settings.invitation_only or self.settings.game.private

    def entrant(self, number: int) -> Entrant:
        if not 1 <= number <= len(self.entrants):
            raise InvalidError(f"There is no entrant {number}.")
        return self.entrants[number - 1]

    def round(self, number: int) -> Round:
        if not 1 <= number <= len(self.rounds):
            raise InvalidError(f"Round {number} has not been paired.")
        return self.rounds[number - 1]

    def playing(self) -> list[int]:
        return [entrant.number for entrant in self.entrants if entrant.status is Status.PLAYING]

    def open_tables(self) -> Iterator[Table]:
        """The latest round's tables that wait for their games' results."""
        return (table for round_ in self.rounds[-1:] for table in round_.tables if table.is_playing)

    def game_id(self, table: Table, attempt: int | None = None) -> str:
        """The same however often it is asked for, so that a table can't get two games."""
        place = f"{table.round}/{table.number}/{attempt or table.attempt}"
        return "" if self.settings.cardboard else derived_id(f"tournament/{self.id}/{place}")

    def game_ids(self, table: Table) -> list[str]:
        """Every game that the table has had, oldest first."""
        attempts = range(0 if self.settings.cardboard else table.attempt)
        return [self.game_id(table, attempt + 1) for attempt in attempts]

    def tables(self) -> Iterator[Table]:
        return (table for round_ in self.rounds for table in round_.tables)

    def games(self) -> dict[str, Table]:
        """Every game so far, voided ones included, with its table."""
        return {game_id: table for table in self.tables() for game_id in self.game_ids(table)}

    def player_ids(self, table: Table) -> list[str]:
        return [self.entrant(number).player_id for number in table.entrants]

    def disqualified_ids(self, table: Table) -> list[str]:
        entrants = map(self.entrant, table.entrants)
        return [entrant.player_id for entrant in entrants if entrant.status is Status.DISQUALIFIED]

    def is_judge(self, player_id: str) -> bool:
        return bool(player_id) and player_id in (self.organiser_id, *self.judge_ids)
