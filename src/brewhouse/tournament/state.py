"""A tournament as its log has left it. Entrants, rounds and tables are numbered from 1."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, field, fields, replace
from enum import IntEnum
from typing import Self

from brewhouse.tournament.errors import InvalidError
from brewhouse.v1 import tournament_log_pb2 as log
from brewhouse.v1 import tournament_view_pb2 as view

FORMAT_VERSION = 2

Place = tuple[int, int]
"""A round's number, and a table's."""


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


HOPEFUL = (Status.PLAYING, Status.WAITING)
EXPECTED = (*HOPEFUL, Status.ABSENT)
IN_THE_FIELD = (Status.PLAYING, Status.ELIMINATED)


@dataclass
class Entrant:
    number: int
    player_id: str
    rating: float | None
    from_roster: bool
    name_digests: tuple[bytes, ...] = ()
    """Every name that they have had here. The last is their name."""
    status: Status = Status.WAITING
    checked_in: bool = False
    registrations: int = 0
    beyond_cap: bool = False
    """Whether a judge has given them a place."""
    missed_round: int = 0
    """If they are absent for having forfeited a table: its round."""
    unasked: bool = False
    """Whether a judge entered their account, and they have yet to say that they will play."""


@dataclass(frozen=True)
class Game:
    """What a game is made with. It stands for as long as its table lists it, and is then void."""

    id: str
    round: int
    table: int
    entrants: list[int]
    first_seat: int | None
    grace_seconds: int


@dataclass(frozen=True)
class Table:
    round: int
    number: int
    entrants: list[int]
    opened_version: int
    """The entry that started its latest game."""
    length: int = 1
    """The most games that its series can have."""
    game_ids: tuple[str, ...] = ()
    placings: list[log.Placing] | None = None
    """The result, in seat order."""
    ruled: bool = False
    game_ended: bool = False
    end_time_ms: int = 0
    time_called: bool = False
    for_third: bool = False

    @property
    def place(self) -> Place:
        return self.round, self.number

    @property
    def game_id(self) -> str:
        """The latest, or empty on cardboard."""
        return self.game_ids[-1] if self.game_ids else ""

    @property
    def is_playing(self) -> bool:
        return self.placings is None and not self.game_ended

    @property
    def needs_ruling(self) -> bool:
        return self.placings is None and self.game_ended


@dataclass(frozen=True)
class Lineup:
    """Who has reached a stage of a knockout."""

    stage: int
    holders: dict[int, int]
    """Entrants by their line of the bracket, which is the seed that they have, or have beaten."""
    for_third: tuple[int, ...] = ()

    @property
    def entrants(self) -> list[int]:
        return [*(self.holders[line] for line in sorted(self.holders)), *self.for_third]


@dataclass
class Round:
    number: int
    version: int
    """The entry that paired it."""
    tables: list[Table]
    byes: list[int]
    lineup: Lineup | None = None
    out: dict[int, Status] = field(default_factory=dict)
    """For a knockout round: who was out of the field when it was paired."""

    @property
    def knockout(self) -> bool:
        return self.lineup is not None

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

    def copy(self) -> Self:
        return replace(self, tables=self.tables.copy(), out=self.out.copy())


@dataclass
class Change:
    """What one entry did, as it was before. That says whom to tell, and how to undo a ruling."""

    entrants: dict[int, Entrant] = field(default_factory=dict)
    tables: dict[Place, Table | None] = field(default_factory=dict)
    phase: Phase = Phase.REGISTRATION
    paused: bool = False
    held: bool = False
    settings: log.TournamentSettings = field(default_factory=log.TournamentSettings)
    seating: log.TournamentEvent.Paired | None = None
    round: Round | None = None
    """The round that it was about. Only after a reseating or an unpairing is it as it was."""
    seeded: bool = False
    """Whether it brought somebody into the field for the first time."""
    contenders: list[int] = field(default_factory=list)
    """After an unpairing: who would have been paired."""
    ruling: log.Ruling | None = None
    """The one that took effect, unless it only undid another."""
    undid: int = 0
    reverted_by: int = 0

    @property
    def start_time_ms(self) -> int:
        return self.settings.start_time_ms


@dataclass
class State:
    id: str = ""
    version: int = 0
    format_version: int = FORMAT_VERSION
    pairing_version: int = 0
    time_ms: int = 0
    create_time_ms: int = 0
    name_digest: bytes = b""
    description_digest: bytes = b""
    settings: log.TournamentSettings = field(default_factory=log.TournamentSettings)
    organiser_id: str = ""
    app_id: str = ""
    co_organiser_ids: list[str] = field(default_factory=list)
    judge_ids: list[str] = field(default_factory=list)
    invited_ids: set[str] = field(default_factory=set)

    phase: Phase = Phase.REGISTRATION
    check_in_opened: bool = False
    start_missed: bool = False
    paused: bool = False
    pause_time_ms: int = 0
    held: bool = False
    """Whether the next round waits for a judge, whatever the settings say."""
    finishing_early: bool = False
    seating: log.TournamentEvent.Paired | None = None
    """A judge's own pairing of the next round."""

    entrants: list[Entrant] = field(default_factory=list)
    by_player_id: dict[str, Entrant] = field(default_factory=dict)
    line: list[int] = field(default_factory=list)
    """Every entrant, in the order of their claim to a place."""
    seed: bytes = b""
    starters: list[int] = field(default_factory=list)
    """The field that a league's schedule was made for."""
    planned_rounds: int = 0
    """How many rounds a league's schedule has."""
    seeds: list[int] = field(default_factory=list)
    """Everyone who has been in the field: the starters by rating, and then late entries."""

    rounds: list[Round] = field(default_factory=list)
    games: dict[str, Game] = field(default_factory=dict)
    """Every game so far, void ones included."""
    attempts: dict[Place, tuple[str, ...]] = field(default_factory=dict)
    """Their ids, by where they were played."""
    counted: dict[str, list[log.Placing]] = field(default_factory=dict)
    """How each game ended, by its id, whatever was ruled afterwards."""
    rewound: set[str] = field(default_factory=set)
    """The games that a restore has made void."""
    last_result_time_ms: int = 0
    rulings: list[log.TournamentEvent] = field(default_factory=list)
    changes: dict[int, Change] = field(default_factory=dict)
    """By version."""
    requests: dict[tuple[str, bytes], log.TournamentEvent] = field(default_factory=dict)
    """The event that each actor's request made."""

    @property
    def change(self) -> Change:
        """That of the latest entry."""
        return self.changes[self.version]

    @property
    def is_closed(self) -> bool:
        """Whether only its entrants and judges may know who plays in it."""
        return self.settings.invitation_only or self.settings.game.private

    @property
    def check_in_open(self) -> bool:
        waits = self.phase is Phase.REGISTRATION and self.settings.check_in_seconds
        return self.phase <= Phase.RUNNING and (self.check_in_opened or not waits)

    @property
    def cut(self) -> list[int]:
        """Those who entered the knockout, best seed first."""
        return next((one.lineup.entrants for one in self.rounds if one.lineup), [])

    @property
    def in_knockout(self) -> bool:
        return bool(self.rounds) and self.rounds[-1].knockout

    @property
    def staff_ids(self) -> list[str]:
        return list(dict.fromkeys([self.organiser_id, *self.co_organiser_ids, *self.judge_ids]))

    def entrant(self, number: int) -> Entrant:
        if not 1 <= number <= len(self.entrants):
            raise InvalidError(f"There is no entrant {number}.")
        return self.entrants[number - 1]

    def round(self, number: int) -> Round:
        if not 1 <= number <= len(self.rounds):
            raise InvalidError(f"Round {number} has not been paired.")
        return self.rounds[number - 1]

    def table_at(self, place: Place) -> Table | None:
        tables = self.rounds[place[0] - 1].tables if place[0] <= len(self.rounds) else []
        return tables[place[1] - 1] if place[1] <= len(tables) else None

    def playing(self) -> list[int]:
        return [entrant.number for entrant in self.entrants if entrant.status is Status.PLAYING]

    def out_of_the_field(self) -> dict[int, Status]:
        return {one.number: one.status for one in self.entrants if one.status not in IN_THE_FIELD}

    def open_tables(self) -> Iterator[Table]:
        """The latest round's tables that wait for their games' results."""
        return (table for round_ in self.rounds[-1:] for table in round_.tables if table.is_playing)

    def tables(self) -> Iterator[Table]:
        return (table for round_ in self.rounds for table in round_.tables)

    def player_ids(self, seated: Table | Game) -> list[str]:
        return [self.entrant(number).player_id for number in seated.entrants]

    def is_organiser(self, actor_id: str) -> bool:
        return bool(actor_id) and actor_id in (self.organiser_id, *self.co_organiser_ids)

    def is_judge(self, actor_id: str) -> bool:
        return bool(actor_id) and actor_id in self.staff_ids

    def copy(self) -> Self:
        """One on which an event can be tried out."""
        other = copy(self)
        for each in fields(self):
            if isinstance(value := getattr(self, each.name), list | dict | set):
                setattr(other, each.name, value.copy())
        other.rounds = [round_.copy() for round_ in self.rounds]
        other.entrants = [copy(entrant) for entrant in self.entrants]
        other.by_player_id = {entrant.player_id: entrant for entrant in other.entrants}
        return other
