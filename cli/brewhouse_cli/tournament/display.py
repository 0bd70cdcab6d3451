"""Tournaments as text to read or print."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime

from rich.cells import cell_len

from brewhouse.terminal import printable
from brewhouse.tournament.spreadsheets import figure
from brewhouse.tournament.state import Phase, Status
from brewhouse.v1.tournament_view_pb2 import (
    Entrant,
    EntryCode,
    RulingRecord,
    Tournament,
    TournamentRound,
)


def grid(header: Sequence[str], rows: Iterable[Sequence[object]]) -> list[str]:
    """Aligned columns that are never cut or wrapped. A column with nothing in it is left out."""
    body = [[printable(str(cell)) for cell in row] for row in rows]
    columns = [column for column in zip(header, *body, strict=True) if any(column[1:])]
    widths = [max(map(cell_len, column)) for column in columns]
    return [
        "  ".join(c + " " * (w - cell_len(c)) for c, w in zip(row, widths, strict=True)).rstrip()
        for row in zip(*columns, strict=True)
    ]


def show(*blocks: Iterable[str]) -> None:
    """Prints each block that has lines, with an empty line between."""
    print("\n\n".join(filter(None, map("\n".join, blocks))), flush=True)


def progress(tournament: Tournament) -> str:
    match Phase(tournament.phase):
        case Phase.REGISTRATION:
            return "open for registration"
        case Phase.RUNNING:
            return f"{'paused ' if tournament.paused else ''}in round {tournament.round_number}"
        case phase:
            return phase.name.lower()


def headline(tournament: Tournament) -> list[str]:
    return [
        printable(f"{tournament.name}: {tournament.player_count} players, {progress(tournament)}")
    ]


def standings_lines(tournament: Tournament) -> list[str]:
    if tournament.entrants_hidden:
        return ["Only this tournament's entrants and judges see its players."]

    def row(line: Entrant) -> Sequence[object]:
        totals = (figure(line.points), figure(line.opponents_points), line.wins, line.total_score)
        scored = line.rank and tournament.settings.rounds
        return (
            *(line.rank or "", line.number, _name(line.name)),
            f"round {line.knockout_round}" if line.knockout_round else "",
            *(totals if scored else [""] * len(totals)),
            _note(tournament, line),
        )

    header = ("Rank", "No.", "Name", "Knockout", "Points", "Opponents", "Wins", "Score", "")
    return grid(header, map(row, tournament.entrants))


def round_lines(round_: TournamentRound) -> list[str]:
    def points(seat: TournamentRound.Seat) -> str:
        return "" if round_.knockout else figure(seat.points)

    rows: list[Sequence[object]] = []
    for table in round_.tables:
        for at, seat in enumerate(table.seats):
            number, *about = ("", "", "") if at else (table.number, table.game_id, _remark(table))
            result = (seat.rank or "forfeit", seat.score or "", points(seat))
            shown = result if table.finished else ("", "", "")
            rows.append((number, seat.entrant, _name(seat.name), *shown, *about))
    rows += (("bye", s.entrant, _name(s.name), "", "", points(s), "", "") for s in round_.byes)
    final = len(round_.tables) == 1 and not round_.byes
    kind = (", the final" if final else ", knockout") if round_.knockout else ""
    title = f"Round {round_.number}{kind}{', as planned' if round_.planned else ''}"
    return [title, *grid(("Table", "No.", "Name", "Place", "Score", "Points", "Game", ""), rows)]


def code_lines(codes: Iterable[EntryCode]) -> list[str]:
    return grid(("No.", "Name", "Entry code"), ((c.entrant, c.name, c.code) for c in codes))


def ruling_lines(records: Iterable[RulingRecord]) -> list[str]:
    lines = []
    for record in records:
        lines.append(f"{_time(record.time_ms)}  {record.summary}")
        lines.append(f"    By {record.judge_id}{f': {record.reason}' if record.reason else '.'}")
    return list(map(printable, lines))


def _time(time_ms: int) -> str:
    try:
        return f"{datetime.fromtimestamp(time_ms / 1000, UTC):%Y-%m-%d %H:%M:%S} UTC"
    except (ValueError, OverflowError, OSError):
        return f"{time_ms} ms"


def _name(name: str) -> str:
    return name or "(erased)"


def _note(tournament: Tournament, line: Entrant) -> str:
    notes = (
        []
        if Status(line.status) in (Status.PLAYING, Status.ELIMINATED)
        else [Status(line.status).name]
    )
    if line.checked_in and Phase(tournament.phase) is Phase.REGISTRATION:
        notes.append("checked in")
    return ", ".join(notes).lower()


def _remark(table: TournamentRound.Table) -> str:
    if table.needs_ruling:
        return "called off: needs a ruling"
    if table.ruled and table.game_id:
        return "set by a judge"
    return "replayed" if table.voided_game_ids else ""
