"""Getting players in: rosters, entry codes, registration and check-in."""

import json
from collections.abc import Sequence
from typing import Annotated

import typer
from google.protobuf.json_format import MessageToDict

from brewhouse.client import Client
from brewhouse.errors import BrewhouseError
from brewhouse.names import checked_name
from brewhouse.tournament.spreadsheets import codes_csv
from brewhouse.tournament.state import Phase, Status
from brewhouse.v1.tournament_view_pb2 import Entrant, EntryCode, Tournament
from brewhouse_cli.accounts import player_ids
from brewhouse_cli.connection import DEFAULT_SERVER, ServerOption, run
from brewhouse_cli.output import save, say
from brewhouse_cli.tournament.arguments import (
    Accounts,
    AsJson,
    CsvFile,
    Separator,
    TournamentId,
    entrant_number,
    with_tournament,
)
from brewhouse_cli.tournament.display import advise, code_lines, show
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

    async def work(client: Client) -> None:
        calls = client.tournament
        entered = (await calls.import_roster(tournament_id=tournament_id, rows=report.rows)).codes
        if as_json:
            listed = [MessageToDict(code) for code in entered]
            print(json.dumps({"codes": listed, "report": MessageToDict(report)}))
        else:
            show(code_lines(entered), report_lines(report))
        advise((await calls.get_tournament(tournament_id=tournament_id)).tournament)

    run(server, work, signed_in=True)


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
    say(f"You are entrant {own.number} of {now.name}{_caveat(now, own)}.")
    if name and checked_name(name) != own.name:
        raise BrewhouseError(f'You had entered as "{own.name}". Only a judge can rename you.')


@app.command(rich_help_panel=_PANEL)
def enter(
    tournament_id: TournamentId,
    accounts: Accounts,
    name: Annotated[str | None, typer.Option(help="For one account, in place of its own.")] = None,
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Enter players who have accounts, and tell them so."""
    if name and len(accounts) > 1:
        raise BrewhouseError("--name is for one account at a time.")

    async def work(client: Client, now: Tournament) -> None:
        entered = {e.player_id for e in now.entrants if Status(e.status) is not Status.DROPPED}
        for player_id in await player_ids(client, accounts):
            reply = await client.tournament.enter_player(
                tournament_id=tournament_id, player_id=player_id, name=name or ""
            )
            now = reply.tournament
            line = next(each for each in now.entrants if each.player_id == player_id)
            verb = "was already" if player_id in entered else "is"
            say(f"{line.name} {verb} entrant {line.number}{_caveat(now, line)}.")
        advise(now)

    with_tournament(server, tournament_id, work)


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
        for number in numbers or [tournament.your_entrant]:
            reply = await client.tournament.check_in(tournament_id=tournament_id, entrant=number)
            line = next(each for each in reply.tournament.entrants if each.number == number)
            if (status := Status(line.status)) not in (Status.PLAYING, Status.WAITING):
                raise BrewhouseError(f"{line.name} is {status.name.lower()}, and stays out.")
            say(f"{line.name} has checked in{_caveat(reply.tournament, line)}.")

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


def _caveat(tournament: Tournament, line: Entrant) -> str:
    """What keeps an entrant from a seat, if anything does."""
    phase, status = Phase(tournament.phase), Status(line.status)
    if phase is Phase.REGISTRATION and status is Status.WAITING:
        return ", on the waiting list"
    if phase not in (Phase.REGISTRATION, Phase.RUNNING):
        return ", but the tournament is over"
    if status is Status.WAITING:
        return ", waiting for a judge's `admit`"
    if status is not Status.PLAYING:
        return f", but {status.name.lower()}"
    if phase is Phase.REGISTRATION:
        return ", not yet checked in" * (
            tournament.settings.check_in_required and not line.checked_in
        )
    seats = [*(s for table in tournament.round.tables for s in table.seats), *tournament.round.byes]
    seated = any(seat.entrant == line.number and not seat.forfeited for seat in seats)
    return "" if seated else ", with no seat until the next round"


def _show_codes(entry_codes: Sequence[EntryCode], as_json: bool) -> None:
    if as_json:
        print(json.dumps({"codes": [MessageToDict(code) for code in entry_codes]}))
    else:
        show(code_lines(entry_codes) or ["There is no unused entry code."])
