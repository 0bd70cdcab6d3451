"""The commands that need no server: `roster` and `schedule`."""

import json
from typing import Annotated

import typer
from google.protobuf.json_format import MessageToDict

from brewhouse.tournament.pairing import PAIRING_VERSION, league
from brewhouse.tournament.pairing.layout import MAX_PLAYERS
from brewhouse.tournament.pairing.versions import ALGORITHMS
from brewhouse_cli.tournament.arguments import AsJson
from brewhouse_cli.tournament.display import grid, show
from brewhouse_cli.tournament.rosters import (
    Encoding,
    NameColumn,
    RatingColumn,
    RosterFile,
    Sheet,
    report_lines,
    roster_in,
)

app = typer.Typer()


@app.command(rich_help_panel="With no server")
def roster(
    file: RosterFile,
    as_json: AsJson = False,
    name_column: NameColumn = None,
    rating_column: RatingColumn = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
) -> None:
    """Show the players that a roster holds, and which of its columns and rows are used."""
    found = roster_in(file, name_column, rating_column, encoding, sheet)
    players = found.players
    if as_json:
        rows = [
            {"name": p.name} | ({} if p.rating is None else {"rating": p.rating}) for p in players
        ]
        print(json.dumps({"players": rows, "report": MessageToDict(found.report)}))
    else:
        cells = ((p.row, p.name, "" if p.rating is None else f"{p.rating:g}") for p in players)
        show(grid(("Row", "Name", "Rating"), cells), report_lines(found.report))


@app.command(rich_help_panel="With no server")
def schedule(
    players: Annotated[int, typer.Option(min=2, max=MAX_PLAYERS, help="The size of the field.")],
    rounds: Annotated[int, typer.Option(min=1, max=league.MAX_ROUNDS, help="How many rounds.")],
    table_size: Annotated[int, typer.Option(min=2, max=4, help="Seats at a table.")] = 4,
    as_json: AsJson = False,
) -> None:
    """Print a league's schedule, with players numbered from 1."""
    plan = ALGORITHMS[PAIRING_VERSION].schedule(players, table_size, rounds)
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
