"""Creating a tournament, staffing it, and starting its rounds."""

import re
import sys
from enum import StrEnum
from typing import Annotated, Any

import typer

from brewhouse.client import Client
from brewhouse.errors import BrewhouseError
from brewhouse.v1.game_setup_pb2 import GameSettings, TimeControl
from brewhouse.v1.tournament_log_pb2 import TournamentFormat, TournamentSettings
from brewhouse.v1.tournament_view_pb2 import Tournament
from brewhouse_cli.connection import DEFAULT_SERVER, ServerOption, run
from brewhouse_cli.tournament.arguments import TournamentId, with_tournament
from brewhouse_cli.tournament.display import headline, round_lines, show

app = typer.Typer()

_PANEL = "Setting up"
_LARGEST = 10**6

PlayerIds = Annotated[list[str], typer.Argument(metavar="PLAYER_ID...", help="Accounts' ids.")]


class Format(StrEnum):
    SWISS = "swiss"
    LEAGUE = "league"
    KNOCKOUT = "knockout"


def _count(text: str, *names: str) -> Any:
    return typer.Option(*names, min=1, max=_LARGEST, metavar="N", show_default=False, help=text)


def _flag(name: str, text: str) -> Any:
    return typer.Option(name, help=text)


@app.command(rich_help_panel=_PANEL)
def create(
    name: Annotated[str, typer.Argument(help="What the event is called.")],
    format_: Annotated[
        Format, typer.Option("--format", help="How tables are made.")
    ] = Format.SWISS,
    table_size: Annotated[int, typer.Option(min=2, max=4, help="Seats at a table.")] = 4,
    rounds: Annotated[int | None, _count("Rounds of a Swiss or a league; 4 if not given.")] = None,
    top_cut: Annotated[int | None, _count("How many then go on to a knockout.")] = None,
    advancing: Annotated[int | None, _count("How many go on from a knockout table.")] = None,
    points: Annotated[
        list[str] | None,
        typer.Option(metavar="LIST", help="Points by place, as 5,3,2,1. Once for each table size."),
    ] = None,
    bye_points: Annotated[float | None, typer.Option(help="A win's if not given.")] = None,
    cap: Annotated[int | None, _count("The most players. The rest wait for a place.")] = None,
    invitation_only: Annotated[
        bool, _flag("--invitation-only", "Only the invited register, and outsiders see no names.")
    ] = False,
    check_in: Annotated[bool, _flag("--check-in", "Leave out whoever hasn't checked in.")] = False,
    manual: Annotated[bool, _flag("--manual", "Each round waits for `next`.")] = False,
    break_seconds: Annotated[int | None, _count("The break between automatic rounds.")] = None,
    grace_seconds: Annotated[
        int | None, _count("The time to join a game; 300 if not given.")
    ] = None,
    cardboard: Annotated[
        bool, _flag("--cardboard", "Make no games. Judges enter results.")
    ] = False,
    ruleset: Annotated[str, typer.Option(help="The games' ruleset.")] = "standard",
    characters: Annotated[bool, _flag("--characters", "Play with Characters.")] = False,
    clock: Annotated[
        str, typer.Option(help="Minutes plus seconds a turn; or days a turn, as 3d; or none.")
    ] = "15+15",
    rated: Annotated[bool, _flag("--rated", "The games change ratings.")] = False,
    private: Annotated[bool, _flag("--private", "Outsiders see no games and no names.")] = False,
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Open a tournament for registration, and print its id."""
    settings = TournamentSettings(
        format=TournamentFormat.Value(f"TOURNAMENT_FORMAT_{format_.name}"),
        table_size=table_size,
        rounds=rounds or 0,
        top_cut=top_cut or 0,
        advancing=advancing or 0,
        points=map(_place_points, points or ()),
        bye_points=bye_points,
        max_players=cap or 0,
        invitation_only=invitation_only,
        check_in_required=check_in,
        manual_rounds=manual,
        break_seconds=break_seconds or 0,
        grace_seconds=grace_seconds or 0,
        cardboard=cardboard,
        game=GameSettings(
            characters=characters,
            time_control=_time_control(clock),
            rated=rated,
            private=private,
        ),
    )

    async def work(client: Client) -> Tournament:
        # Set here, where text that no request can carry gets a message.
        settings.game.ruleset = ruleset
        return (await client.tournament.create_tournament(name=name, settings=settings)).tournament

    created = run(server, work, signed_in=True)
    print(f"{created.name} is open for registration.", file=sys.stderr)
    print(created.id)


@app.command(rich_help_panel=_PANEL)
def judges(
    tournament_id: TournamentId,
    player_ids: PlayerIds,
    remove: Annotated[bool, _flag("--remove", "Take their powers away instead.")] = False,
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Name judges, who may do all that the organiser may but this."""

    async def work(client: Client, tournament: Tournament) -> None:
        kept = [judge for judge in tournament.judge_ids if judge not in player_ids]
        named = kept if remove else [*kept, *player_ids]
        reply = await client.tournament.name_judges(tournament_id=tournament_id, player_ids=named)
        print(f"Judges: {', '.join(reply.tournament.judge_ids) or 'none'}.")

    with_tournament(server, tournament_id, work)


@app.command(rich_help_panel=_PANEL)
def invite(
    tournament_id: TournamentId, player_ids: PlayerIds, server: ServerOption = DEFAULT_SERVER
) -> None:
    """Let players register, and tell them so."""

    async def work(client: Client) -> None:
        await client.tournament.invite_to_tournament(
            tournament_id=tournament_id, player_ids=player_ids
        )

    run(server, work, signed_in=True)
    print(f"Invited: {len(set(player_ids))}.")


@app.command(rich_help_panel=_PANEL)
def start(tournament_id: TournamentId, server: ServerOption = DEFAULT_SERVER) -> None:
    """Fix the field, and pair the first round."""

    async def work(client: Client, tournament: Tournament) -> None:
        if tournament.round_number:
            raise BrewhouseError("The tournament has started. For another round, use `next`.")
        await _start_next_round(client, tournament)

    with_tournament(server, tournament_id, work)


@app.command("next", rich_help_panel=_PANEL)
def next_round(tournament_id: TournamentId, server: ServerOption = DEFAULT_SERVER) -> None:
    """Pair the next round now."""
    with_tournament(server, tournament_id, _start_next_round)


async def _start_next_round(client: Client, tournament: Tournament) -> None:
    number = tournament.round_number + 1
    now = (
        await client.tournament.start_round(tournament_id=tournament.id, round=number)
    ).tournament
    show(headline(now), round_lines(now.round) if now.round_number >= number else ())


def _place_points(typed: str) -> TournamentSettings.PlacePoints:
    try:
        return TournamentSettings.PlacePoints(by_place=[float(each) for each in typed.split(",")])
    except ValueError:
        raise BrewhouseError(f'--points takes a list such as 5,3,1.5,0, not "{typed}".') from None


def _time_control(typed: str) -> TimeControl:
    if typed == "none":
        return TimeControl(untimed=TimeControl.Untimed())
    if days := re.fullmatch("([0-9]{1,3})d", typed):
        return TimeControl(correspondence=TimeControl.Correspondence(days_per_turn=int(days[1])))
    if live := re.fullmatch(r"([0-9]{1,4})(?:\+([0-9]{1,4}))?", typed):
        bank, increment = int(live[1]) * 60, int(live[2] or 0)
        return TimeControl(live=TimeControl.Live(bank_seconds=bank, increment_seconds=increment))
    raise BrewhouseError(f'--clock takes 15+15, 3d or none, not "{typed}".')
