"""Reading a roster's file, and saying how it was read."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from brewhouse.errors import BrewhouseError
from brewhouse.terminal import printable
from brewhouse.tournament.roster.reader import Roster, read_roster
from brewhouse.tournament.roster.sheet import RosterError
from brewhouse.v1.tournament_pb2 import RosterReport

RosterFile = Annotated[
    Path, typer.Argument(metavar="FILE", readable=False, help="CSV or xlsx, with a name column.")
]
NameColumn = Annotated[
    str | None,
    typer.Option(metavar="HEADING", help='The names\' heading, or two to join: "Given + Family".'),
]
RatingColumn = Annotated[
    str | None, typer.Option(metavar="HEADING", help='The ratings\' heading, or "none".')
]
Encoding = Annotated[str | None, typer.Option(help="A CSV file's encoding, such as cp1250.")]
Sheet = Annotated[str | None, typer.Option(help="The sheet of a workbook to read.")]

_MAX_FILE_BYTES = 20 << 20


def roster_in(
    file: Path,
    name_column: str | None,
    rating_column: str | None,
    encoding: str | None,
    sheet: str | None,
) -> Roster:
    try:
        with sys.stdin.buffer if str(file) == "-" else file.open("rb") as source:
            data = source.read(_MAX_FILE_BYTES + 1)
        if len(data) > _MAX_FILE_BYTES:
            raise RosterError("The file is too large for a roster.")
        found = read_roster(
            data,
            name_column=name_column,
            rating_column=rating_column,
            encoding=encoding,
            sheet=sheet,
        )
    except OSError as error:
        raise BrewhouseError(f"Can't read {file}: {error.strerror}.") from error
    except RosterError as error:
        option = error.choice and f" The option is --{error.choice.replace('_', '-')}."
        raise BrewhouseError(f"{file}: {error}{option}") from error
    if not encoding and found.encoding and not found.encoding.startswith("utf"):
        advice = "If a name looks wrong, give its --encoding."
        print(
            f"The file isn't UTF-8, so it was read as {found.encoding}. {advice}",
            file=sys.stderr,
        )
    return found


def report_lines(report: RosterReport) -> list[str]:
    first, last = report.rows[0].number, report.rows[-1].number
    rated = sum(row.HasField("rating") for row in report.rows)
    lines = [
        f"Players: {len(report.rows)}, from "
        + (f"row {first}" if first == last else f"rows {first} to {last}")
        + (report.sheet and f' of the sheet "{report.sheet}"'),
        f"Names: from {_quoted(report.name_columns)}",
        f'Ratings: {rated}, from "{report.rating_column}"'
        if report.rating_column
        else "Ratings: none. If a column holds them, give its --rating-column.",
    ]
    for what, unused in (("Columns", report.unused_columns), ("Sheets", report.unused_sheets)):
        if unused:
            lines.append(f"{what} not used: {_quoted(unused)}")
    lines += (f"Row {r.number} not used ({r.reason}): {r.text}" for r in report.unused_rows)
    return list(map(printable, lines))


def _quoted(texts: Iterable[str]) -> str:
    return ", ".join(f'"{text}"' for text in texts)
