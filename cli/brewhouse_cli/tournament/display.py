"""Tournaments as text to read or print."""

import json
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message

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
from brewhouse_cli.plain_tables import aligned
from brewhouse_cli.times import time_text


def grid(header: Sequence[str], rows: Iterable[Sequence[object]]) -> list[str]:
    """A column with nothing in it is left out."""
    body = [list(map(str, row)) for row in rows]
    columns = [column for column in zip(header, *body, strict=True) if any(column[1:])]
    return aligned(zip(*columns, strict=True))


def show(*blocks: Iterable[str]) -> None:
    """Prints each block that has lines, with an empty line between."""
    print("\n\n".join(filter(None, map("\n".join, blocks))), flush=True)


def print_json(message: Message) -> None:
    print(json.dumps(MessageToDict(message, always_print_fields_with_no_presence=True)))


def advise(tournament: Tournament) -> None:
    """Tells those who run it what they may not have meant."""
    for advice in tournament.advice if tournament.you_judge else ():
        print(printable(f"Note: {advice}"), file=sys.stderr)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def progress(tournament: Tournament) -> str:
    match Phase(tournament.phase):
        case Phase.REGISTRATION:
            return "open for registration"
        case Phase.RUNNING:
            number = tournament.round_number
            stage = f"in round {number}" if number else "before round 1"
            return f"{'paused ' if tournament.paused else ''}{stage}"
        case phase:
            return phase.name.lower()


def headline(tournament: Tournament) -> list[str]:
    players = counted(tournament.player_count, "player")
    first = printable(f"{tournament.name}: {players}, {progress(tournament)}")
    return [first, *timetable(tournament)]


def timetable(tournament: Tournament) -> Iterator[str]:
    """What happens next, and when."""
    settings, phase, coming = (
        tournament.settings,
        Phase(tournament.phase),
        tournament.round_number + 1,
    )
    if phase is Phase.REGISTRATION and (start_ms := settings.start_time_ms):
        yield f"Its start time is {time_text(start_ms)}."
        if settings.check_in_required and tournament.check_in_open:
            yield "Check-in is open."
        elif settings.check_in_seconds:
            yield f"Check-in opens at {time_text(start_ms - settings.check_in_seconds * 1000)}."
    if tournament.round_end_time_ms:
        yield f"Time is called at {time_text(tournament.round_end_time_ms)}."
    if phase is Phase.RUNNING and tournament.finishing_early:
        yield "It finishes once this round is complete."
    elif tournament.next_round_time_ms:
        yield f"Round {coming} starts at {time_text(tournament.next_round_time_ms)}."
    elif tournament.awaits_judge and not tournament.paused:
        yield f"Round {coming} waits for a judge's `next`."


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
    series = any(seat.game_wins for table in round_.tables for seat in table.seats)
    ends = {table.end_time_ms for table in round_.tables if not table.finished}
    for table in round_.tables:
        about = (table.game_id, _remark(table, with_end=len(ends) > 1))
        for at, seat in enumerate(table.seats):
            result = (seat.rank or "forfeit", seat.score or "", points(seat))
            rows.append(
                (
                    *("" if at else table.number, seat.entrant, _name(seat.name)),
                    seat.game_wins if series else "",
                    *(result if table.finished else ("", "", "")),
                    *(("", "") if at else about),
                )
            )
    for seat in round_.byes:
        earned = "" if round_.planned else points(seat)
        rows.append(("bye", seat.entrant, _name(seat.name), "", "", "", earned, "", ""))
    final = sum(not table.for_third for table in round_.tables) == 1 and not round_.byes
    kind = (", the final" if final else ", knockout") if round_.knockout else ""
    title = f"Round {round_.number}{kind}{', as planned' if round_.planned else ''}"
    header = ("Table", "No.", "Name", "Games won", "Place", "Score", "Points", "Game", "")
    return [title, *grid(header, rows)]


def code_lines(codes: Iterable[EntryCode]) -> list[str]:
    return grid(("No.", "Name", "Entry code"), ((c.entrant, c.name, c.code) for c in codes))


def ruling_lines(records: Iterable[RulingRecord], judges: Mapping[str, str]) -> list[str]:
    """`judges` has what to show in place of an id."""
    lines = []
    for record in records:
        undone = f" (reverted by ruling {record.reverted_by})" if record.reverted_by else ""
        judge = judges.get(record.judge_id, record.judge_id)
        reason = f": {record.reason}" if record.reason else "."
        lines.append(f"Ruling {record.version}{undone}: {record.summary}")
        lines.append(f"    {time_text(record.time_ms)}, by {judge}{reason}")
    return list(map(printable, lines))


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


def _remark(table: TournamentRound.Table, *, with_end: bool) -> str:
    playing = not table.finished
    timed = with_end and playing and table.end_time_ms and not table.time_called
    remarks = {
        "for third place": table.for_third,
        f"game {len(table.game_ids)} of the series": playing and len(table.game_ids) > 1,
        "called off: needs a ruling": table.needs_ruling,
        "set by a judge": table.ruled and table.game_id,
        "replayed": table.voided_game_ids and not table.ruled,
        "time called": table.time_called,
        f"until {time_text(table.end_time_ms)}": timed,
    }
    return ", ".join(remark for remark, applies in remarks.items() if applies)
