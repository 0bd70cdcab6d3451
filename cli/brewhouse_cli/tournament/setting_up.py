"""Creating a tournament, editing it, and staffing it."""

import sys
from typing import Annotated

import typer
from google.protobuf.field_mask_pb2 import FieldMask

from brewhouse.client import Client
from brewhouse.errors import BrewhouseError
from brewhouse.terminal import printable
from brewhouse.v1.game_setup_pb2 import TimeControl
from brewhouse.v1.tournament_log_pb2 import TournamentSettings
from brewhouse.v1.tournament_view_pb2 import Tournament
from brewhouse_cli.accounts import labels, player_ids
from brewhouse_cli.connection import DEFAULT_SERVER, ServerOption, run
from brewhouse_cli.output import say
from brewhouse_cli.times import read_time_ms
from brewhouse_cli.tournament.arguments import ACCOUNTS, Accounts, TournamentId, with_tournament
from brewhouse_cli.tournament.details import show_details
from brewhouse_cli.tournament.display import advise, timetable
from brewhouse_cli.tournament.options import START_HELP, Chosen, with_settings

app = typer.Typer()

_PANEL = "Setting up"
_DEFAULT_CLOCK = TimeControl(live=TimeControl.Live(bank_seconds=900, increment_seconds=15))

Description = Annotated[str | None, typer.Option(metavar="TEXT", help="What players should know.")]
NewName = Annotated[str | None, typer.Option("--name", metavar="TEXT", help="Another name.")]
Staff = Annotated[list[str] | None, ACCOUNTS]
Remove = Annotated[bool, typer.Option("--remove", help="Take their powers away instead.")]


@app.command(rich_help_panel=_PANEL)
@with_settings
def create(
    name: Annotated[str, typer.Argument(help="What the event is called.")],
    chosen: Chosen,
    description: Description = None,
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Open a tournament for registration, and print its id."""
    game = chosen.settings.game
    game.ruleset = game.ruleset or "standard"
    if not game.HasField("time_control"):
        game.time_control.CopyFrom(_DEFAULT_CLOCK)

    async def work(client: Client) -> None:
        reply = await client.tournament.create_tournament(
            name=name, description=description or "", settings=chosen.settings
        )
        _announce(reply.tournament)

    run(server, work, signed_in=True)


@app.command(rich_help_panel=_PANEL)
@with_settings
def update(
    tournament_id: TournamentId,
    chosen: Chosen,
    name: NewName = None,
    description: Description = None,
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Change what you give, and leave the rest as it is."""
    texts = {"name": name, "description": description}
    paths = [*chosen.paths, *(path for path, text in texts.items() if text is not None)]
    if not paths:
        raise BrewhouseError("Say what to change, such as --rounds 5.")

    async def work(client: Client, tournament: Tournament) -> None:
        points = chosen.settings.points
        if sizes := {len(given.by_place) for given in points}:
            points.extend(p for p in tournament.settings.points if len(p.by_place) not in sizes)
        reply = await client.tournament.update_tournament(
            tournament_id=tournament_id,
            name=name or "",
            description=description or "",
            settings=chosen.settings,
            update_mask=FieldMask(paths=paths),
        )
        await show_details(client, reply.tournament)

    with_tournament(server, tournament_id, work)


@app.command(rich_help_panel=_PANEL)
def copy(
    tournament_id: TournamentId,
    start: Annotated[str | None, typer.Option(metavar="TIME", help=START_HELP)] = None,
    name: NewName = None,
    description: Description = None,
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Open another with the same settings, staff and invitations, and print its id."""
    settings = TournamentSettings(start_time_ms=0 if start is None else read_time_ms(start))

    async def work(client: Client) -> None:
        reply = await client.tournament.create_tournament(
            copy_of_tournament_id=tournament_id,
            name=name or "",
            description=description or "",
            settings=settings,
        )
        _announce(reply.tournament)

    run(server, work, signed_in=True)


@app.command(rich_help_panel=_PANEL)
def judges(
    tournament_id: TournamentId,
    accounts: Staff = None,
    remove: Remove = False,
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Name judges, who enter players, start rounds and make rulings."""
    _name_staff(server, tournament_id, accounts or [], remove=remove, organisers=False)


@app.command("co-organisers", rich_help_panel=_PANEL)
def co_organisers(
    tournament_id: TournamentId,
    accounts: Staff = None,
    remove: Remove = False,
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Name co-organisers, who may do all that the organiser may but this."""
    _name_staff(server, tournament_id, accounts or [], remove=remove, organisers=True)


@app.command(rich_help_panel=_PANEL)
def invite(
    tournament_id: TournamentId, accounts: Accounts, server: ServerOption = DEFAULT_SERVER
) -> None:
    """Let players register, and tell them so."""

    async def work(client: Client) -> None:
        ids = await player_ids(client, accounts)
        await client.tournament.invite_to_tournament(tournament_id=tournament_id, player_ids=ids)
        print(f"Invited: {len(ids)}.")

    run(server, work, signed_in=True)


def _announce(created: Tournament) -> None:
    for line in (f"{created.name} is open for registration.", *timetable(created)):
        print(printable(line), file=sys.stderr)
    advise(created)
    print(created.id)


def _name_staff(
    server: str, tournament_id: str, accounts: list[str], *, remove: bool, organisers: bool
) -> None:
    role = "co-organiser" if organisers else "judge"
    if remove and not accounts:
        raise BrewhouseError("Say whom to remove.")

    def staff_of(tournament: Tournament) -> list[str]:
        return list(tournament.co_organiser_ids if organisers else tournament.judge_ids)

    async def work(client: Client, tournament: Tournament) -> None:
        staff = staff_of(tournament)
        if ids := await player_ids(client, accounts, known=staff):
            if remove and (strangers := [each for each in ids if each not in staff]):
                raise BrewhouseError(f"Player {strangers[0]} is not a {role}.")
            reply = await client.tournament.name_judges(
                tournament_id=tournament_id,
                player_ids=[each for each in staff if each not in ids] if remove else staff + ids,
                co_organisers=organisers,
            )
            staff = staff_of(reply.tournament)
        names = await labels(client, staff)
        listed = ", ".join(names.get(each, each) for each in staff)
        say(f"{role.capitalize()}s: {listed or 'none'}.")

    with_tournament(server, tournament_id, work)
