"""Starting a tournament and its rounds."""

import sys
from typing import Annotated

import typer

from brewhouse.client import Client
from brewhouse.errors import BrewhouseError
from brewhouse.terminal import printable
from brewhouse.tournament.state import HOPEFUL, Phase, Status
from brewhouse.v1.tournament_view_pb2 import Tournament, TournamentRound
from brewhouse_cli.connection import DEFAULT_SERVER, ServerOption, run
from brewhouse_cli.tournament.arguments import AsJson, TournamentId, with_tournament
from brewhouse_cli.tournament.display import advise, headline, print_json, round_lines, show

app = typer.Typer()

_PANEL = "Rounds"
_MOST_NAMES = 10

Yes = Annotated[
    bool, typer.Option("--yes", "-y", help="Start even if that leaves out players, unasked.")
]


@app.command(rich_help_panel=_PANEL)
def start(
    tournament_id: TournamentId,
    hold: Annotated[
        bool, typer.Option("--hold", help="Only show the round, which then waits for `next`.")
    ] = False,
    yes: Yes = False,
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Fix the field, and pair the first round."""
    tournament = _fetched(server, tournament_id)
    if tournament.round_number:
        raise BrewhouseError("The tournament has started. For another round, use `next`.")
    _start_next_round(server, tournament, yes=yes, hold=hold)


@app.command("next", rich_help_panel=_PANEL)
def next_round(
    tournament_id: TournamentId, yes: Yes = False, server: ServerOption = DEFAULT_SERVER
) -> None:
    """Pair the next round now."""
    _start_next_round(server, _fetched(server, tournament_id), yes=yes, hold=False)


@app.command(rich_help_panel=_PANEL)
def preview(
    tournament_id: TournamentId, as_json: AsJson = False, server: ServerOption = DEFAULT_SERVER
) -> None:
    """For judges: show the next round as `next` would pair it."""

    async def work(client: Client, tournament: Tournament) -> TournamentRound:
        if Phase(tournament.phase) is Phase.REGISTRATION:
            raise BrewhouseError("Round 1 is drawn at the start. To see it, use `start --hold`.")
        return await previewed(client, tournament_id)

    coming = with_tournament(server, tournament_id, work)
    if as_json:
        print_json(coming)
    else:
        show(round_lines(coming))


async def previewed(client: Client, tournament_id: str) -> TournamentRound:
    reply = await client.tournament.get_tournament_round(tournament_id=tournament_id, preview=True)
    return reply.round


def _fetched(server: str, tournament_id: str) -> Tournament:
    return run(
        server, lambda c: c.tournament.get_tournament(tournament_id=tournament_id), signed_in=True
    ).tournament


def _start_next_round(server: str, before: Tournament, *, yes: bool, hold: bool) -> None:
    if before.unchecked_count and before.you_judge and not yes:
        _ask_to_leave_out(before)

    async def work(client: Client) -> None:
        number = before.round_number + 1
        reply = await client.tournament.start_round(
            tournament_id=before.id, round=number, hold=hold
        )
        now = reply.tournament
        if now.round_number >= number:
            show(headline(now), round_lines(now.round))
        else:
            show(headline(now), round_lines(await previewed(client, now.id)) if hold else ())
        if number == 1:
            advise(now)

    run(server, work, signed_in=True)


def _ask_to_leave_out(tournament: Tournament) -> None:
    names = [
        e.name for e in tournament.entrants if Status(e.status) in HOPEFUL and not e.checked_in
    ]
    more = f" and {len(names) - _MOST_NAMES} more" if len(names) > _MOST_NAMES else ""
    listed = printable(", ".join(names[:_MOST_NAMES]))
    warning = f"Starting now leaves out whoever has not checked in: {listed}{more}."
    if not sys.stdin.isatty():
        raise BrewhouseError(f"{warning} Use `check-in`, or add --yes to start without them.")
    if not typer.confirm(f"{warning}\nStart without them?", err=True):
        raise BrewhouseError("The tournament was not started.")
