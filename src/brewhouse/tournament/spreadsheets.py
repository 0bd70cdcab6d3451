"""Standings, pairings and entry codes as CSV that a spreadsheet opens rightly."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

from brewhouse.tournament.errors import InvalidError
from brewhouse.tournament.state import Status
from brewhouse.v1 import tournament_view_pb2 as view

Cell = str | float

# Where a formula could begin, even in a spreadsheet that splits the row at the other separator.
_FORMULA = re.compile(r"(^|[,;])(?=[\s\"]*[-=+@\uff0d\uff1d\uff0b\uff20])")
# What a spreadsheet would turn into a number, a date or a truth value.
_MONTH = (
    "(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?"
    "|sep(t|tember)?|oct(ober)?|(nov|dec)(ember)?)"
)
_VALUE = re.compile(
    r"[\d\s.,:/%$()-]*\d[\d\s.,:/%()-]*(e[+-]?\d+| ?[ap]m)?|true|false"
    rf"|{_MONTH}[ /-]?\d[\d ,/-]*|\d+[ /-]?{_MONTH}[\d ,/-]*",
    re.IGNORECASE,
)


def standings_csv(tournament: view.Tournament, separator: str = ",") -> bytes:
    tiebreaks = ("Opponents' points", "Wins", "Total score")
    header = (
        "Rank",
        "Entrant",
        "Name",
        "Knockout round",
        "Points",
        *tiebreaks,
        "Status",
        "Player id",
    )
    rows = (
        (
            *(line.rank or "", line.number, line.name, line.knockout_round or ""),
            *(line.points, line.opponents_points, line.wins, line.total_score),
            Status(line.status).name.lower(),
            line.player_id,
        )
        for line in tournament.entrants
    )
    return _csv(header, rows, separator)


def pairings_csv(rounds: Iterable[view.TournamentRound], separator: str = ",") -> bytes:
    header = ("Round", "Table", "Seat", "Entrant", "Name", "Place", "Score", "Points", "Game")
    return _csv(header, (row for round_ in rounds for row in _pairing_rows(round_)), separator)


def codes_csv(codes: Iterable[view.EntryCode], separator: str = ",") -> bytes:
    rows = ((code.entrant, code.name, code.code) for code in codes)
    return _csv(("Entrant", "Name", "Entry code"), rows, separator)


def figure(number: float) -> str:
    """At most three decimals, and no trailing zeros."""
    return f"{number:.3f}".rstrip("0").rstrip(".")


def _pairing_rows(round_: view.TournamentRound) -> Iterator[Sequence[Cell]]:
    for table in round_.tables:
        for at, seat in enumerate(table.seats, 1):
            result = (seat.rank or "forfeit", seat.score, seat.points)
            place = (round_.number, table.number, at, seat.entrant, seat.name)
            yield (*place, *(result if table.finished else ("", "", "")), table.game_id)
    for seat in round_.byes:
        yield (round_.number, "bye", "", seat.entrant, seat.name, "", "", seat.points, "")


def as_text(cell: str) -> str:
    """Marked so that a spreadsheet neither runs it nor turns it into a value."""
    return f"'{cell}" if _VALUE.fullmatch(cell) else _FORMULA.sub(r"\1'", cell)


def _csv(header: Sequence[str], rows: Iterable[Sequence[Cell]], separator: str) -> bytes:
    if separator not in (",", ";"):
        raise InvalidError('The separator must be "," or ";".')

    def written(cell: Cell) -> str:
        if isinstance(cell, str):
            return as_text(cell)
        return figure(cell).replace(".", "," if separator == ";" else ".")

    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator)
    writer.writerow(header)
    writer.writerows(map(written, row) for row in rows)
    # Without the byte order mark, Excel reads the file in the machine's own code page.
    return text.getvalue().encode("utf-8-sig")
