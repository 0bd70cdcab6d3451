"""The commands that need no server: `roster` and `schedule`."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from brewhouse.errors import BrewhouseError
from brewhouse.tournament.pairing import league
from brewhouse.tournament.pairing.layout import MAX_PLAYERS
from brewhouse.tournament.roster.reader import Player, read_roster
from brewhouse.tournament.roster.sheet import RosterError
from brewhouse_cli.tournament.arguments import AsJson
from brewhouse_cli.tournament.display import grid, show

app = typer.Typer()

RosterFile = Annotated[
    Path, typer.Argument(metavar="FILE", readable=False, help="CSV or xlsx, with a name column.")
]
NameColumn = Annotated[str | None, typer.Option(metavar="HEADING", help="The names' heading.")]
Encoding = Annotated[str | None, typer.Option(help="A CSV file's encoding, such as cp1250.")]
Sheet = Annotated[str | None, typer.Option(help="The sheet of a workbook to read.")]

_MAX_FILE_BYTES = 20 << 20


@app.command(rich_help_panel="With no server")
def roster(
    file: RosterFile,
    as_json: AsJson = False,
    name_column: NameColumn = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
) -> None:
    """Show the players that a roster holds."""
    players = players_in(file, name_column, encoding, sheet)
    if as_json:
        rows = [
            {"name": p.name} | ({} if p.rating is None else {"rating": p.rating}) for p in players
        ]
        print(json.dumps({"players": rows}))
    else:
        cells = ((p.row, p.name, "" if p.rating is None else f"{p.rating:g}") for p in players)
        show(grid(("Row", "Name", "Rating"), cells), [f"Players: {len(players)}"])


@app.command(rich_help_panel="With no server")
def schedule(
    players: Annotated[int, typer.Option(min=2, max=MAX_PLAYERS, help="The size of the field.")],
    rounds: Annotated[int, typer.Option(min=1, max=league.MAX_ROUNDS, help="How many rounds.")],
    table_size: Annotated[int, typer.Option(min=2, max=4, help="Seats at a table.")] = 4,
    as_json: AsJson = False,
) -> None:
    """Print a league's schedule, with players numbered from 1."""
    plan = league.schedule(players, table_size, rounds)
    numbered = [[[player + 1 for player in table] for table in tables] for tables in plan]
    if as_json:
        print(json.dumps({"rounds": numbered}))
        return
    header = ("Table", *(f"Seat {seat + 1}" for seat in range(table_size)))
    blocks = []
    for number, tables in enumerate(numbered, 1):
        byes = [[player] for player in sorted(set(range(1, players + 1)).difference(*tables))]
        labelled = [*enumerate(tables, 1), *(("bye", bye) for bye in byes)]
        rows = ((label, *seats, *[""] * (table_size - len(seats))) for label, seats in labelled)
        blocks.append([f"Round {number}", *grid(header, rows)])
    repeats = league.repeat_meetings(plan)
    show(*blocks, [f"Repeat meetings: {repeats}." if repeats else "No two players meet twice."])


def players_in(
    file: Path, name_column: str | None, encoding: str | None, sheet: str | None
) -> list[Player]:
    try:
        with sys.stdin.buffer if str(file) == "-" else file.open("rb") as source:
            data = source.read(_MAX_FILE_BYTES + 1)
        if len(data) > _MAX_FILE_BYTES:
            raise RosterError("The file is too large for a roster.")
        found = read_roster(data, name_column=name_column, encoding=encoding, sheet=sheet)
    except OSError as error:
        raise BrewhouseError(f"Can't read {file}: {error.strerror}.") from error
    except RosterError as error:
        raise BrewhouseError(f"{file}: {error}") from error
    if not encoding and found.encoding and not found.encoding.startswith("utf"):
        advice = "If a name looks wrong, give its --encoding."
        print(
            f"The file isn't UTF-8, so it was read as {found.encoding}. {advice}",
            file=sys.stderr,
        )
    return found.players
