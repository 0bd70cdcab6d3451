"""Getting players in: rosters, entry codes, registration and check-in."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer
from google.protobuf.json_format import MessageToDict

from brewhouse.client import Client
from brewhouse.terminal import printable
from brewhouse.tournament.spreadsheets import codes_csv
from brewhouse.tournament.state import Status
from brewhouse.v1.tournament_view_pb2 import EntryCode, Tournament
from brewhouse_cli.audit.output import writing
from brewhouse_cli.connection import DEFAULT_SERVER, ServerOption, run
from brewhouse_cli.tournament.arguments import (
    AsJson,
    CsvFile,
    Separator,
    TournamentId,
    entrant_number,
    with_tournament,
)
from brewhouse_cli.tournament.display import code_lines, show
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

_PANEL = "Entering"


@app.command("import", rich_help_panel=_PANEL)
def import_roster(
    tournament_id: TournamentId,
    file: RosterFile,
    name_column: NameColumn = None,
    rating_column: RatingColumn = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    as_json: AsJson = False,
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Enter everyone on a roster, and print their entry codes."""
    report = roster_in(file, name_column, rating_column, encoding, sheet).report
    entered = run(
        server,
        lambda c: c.tournament.import_roster(tournament_id=tournament_id, rows=report.rows),
        signed_in=True,
    ).codes
    if as_json:
        listed = [MessageToDict(code) for code in entered]
        print(json.dumps({"codes": listed, "report": MessageToDict(report)}))
    else:
        show(code_lines(entered), report_lines(report))


@app.command(rich_help_panel=_PANEL)
def codes(
    tournament_id: TournamentId,
    as_json: AsJson = False,
    csv: CsvFile = None,
    separator: Separator = ",",
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Print the entry codes that have not been used."""
    unused = run(
        server, lambda c: c.tournament.list_entry_codes(tournament_id=tournament_id), signed_in=True
    ).codes
    if csv:
        save(csv, codes_csv(unused, separator), private=True)
    else:
        _show_codes(unused, as_json)


@app.command(rich_help_panel=_PANEL)
def register(
    tournament_id: TournamentId,
    name: Annotated[str | None, typer.Option(help="Your display name if not given.")] = None,
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Enter yourself."""

    async def work(client: Client) -> Tournament:
        chosen = name or (await client.player.get_account()).account.player.display_name
        reply = await client.tournament.register_for_tournament(
            tournament_id=tournament_id, name=chosen
        )
        return reply.tournament

    now = run(server, work, signed_in=True)
    own = next(line for line in now.entrants if line.number == now.your_entrant)
    waiting = ", on the waiting list" if Status(own.status) is Status.WAITING else ""
    print(printable(f"You are entrant {own.number} of {now.name}{waiting}."))


@app.command("check-in", rich_help_panel=_PANEL)
def check_in(
    tournament_id: TournamentId,
    players: Annotated[
        list[str] | None, typer.Argument(metavar="[PLAYER]...", help="Names or entrant numbers.")
    ] = None,
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Say that you are present, or as a judge that these players are."""

    async def work(client: Client, tournament: Tournament) -> None:
        numbers = [entrant_number(tournament, player) for player in players or ()]
        names = {line.number: line.name for line in tournament.entrants}
        for number in numbers or [tournament.your_entrant]:
            await client.tournament.check_in(tournament_id=tournament_id, entrant=number)
            print(printable(f"{names[number]} has checked in."))

    with_tournament(server, tournament_id, work)


@app.command(rich_help_panel=_PANEL)
def withdraw(tournament_id: TournamentId, server: ServerOption = DEFAULT_SERVER) -> None:
    """Leave a tournament that you have entered."""
    run(
        server,
        lambda c: c.tournament.withdraw_from_tournament(tournament_id=tournament_id),
        signed_in=True,
    )
    print("You have withdrawn.")


def save(path: Path, data: bytes, *, private: bool = False) -> None:
    with writing(path, private=private) as write:
        write(data)


def _show_codes(entry_codes: Sequence[EntryCode], as_json: bool) -> None:
    if as_json:
        print(json.dumps({"codes": [MessageToDict(code) for code in entry_codes]}))
    else:
        show(code_lines(entry_codes) or ["There is no unused entry code."])
