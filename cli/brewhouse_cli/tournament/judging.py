"""Rulings."""

from collections.abc import Callable
from typing import Annotated

import typer

from brewhouse.client import Client
from brewhouse.errors import BrewhouseError
from brewhouse.terminal import printable
from brewhouse.v1.tournament_log_pb2 import Newcomer, Ruling
from brewhouse.v1.tournament_view_pb2 import Tournament
from brewhouse_cli.connection import DEFAULT_SERVER, ServerOption
from brewhouse_cli.tournament.arguments import TournamentId, Who, entrant_number, with_tournament
from brewhouse_cli.tournament.display import code_lines, show
from brewhouse_cli.tournament.placings import read_placings

app = typer.Typer()

_PANEL = "Rulings"

Reason = Annotated[str, typer.Option(metavar="TEXT", help="Why. It goes in the archive.")]
Table = Annotated[int, typer.Option(min=1, max=1000, metavar="N", help="The table's number.")]
Round = Annotated[
    int | None,
    typer.Option("--round", min=1, max=1000, metavar="N", help="The latest if not given."),
]


@app.command(rich_help_panel=_PANEL)
def admit(
    tournament_id: TournamentId,
    player: Who,
    reason: Reason,
    new: Annotated[bool, typer.Option("--new", help="They have not entered before.")] = False,
    rating: Annotated[float | None, typer.Option(help="A new player's rating.")] = None,
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Bring in a waiting, absent or dropped player, or a new one, from the next round."""

    def ruling(tournament: Tournament) -> Ruling:
        if new:
            return Ruling(admit=Ruling.Admit(newcomer=Newcomer(rating=rating)))
        try:
            return Ruling(admit=Ruling.Admit(entrant=entrant_number(tournament, player)))
        except BrewhouseError as error:
            raise BrewhouseError(f"{error} For a new player, add --new.") from None

    _rule(server, tournament_id, reason, ruling, name=player if new else "")


@app.command(rich_help_panel=_PANEL)
def drop(
    tournament_id: TournamentId, player: Who, reason: Reason, server: ServerOption = DEFAULT_SERVER
) -> None:
    """Leave a player out of later rounds. They keep their points."""
    _rule(server, tournament_id, reason, lambda now: Ruling(drop=entrant_number(now, player)))


@app.command(rich_help_panel=_PANEL)
def disqualify(
    tournament_id: TournamentId, player: Who, reason: Reason, server: ServerOption = DEFAULT_SERVER
) -> None:
    """Remove a player from their game and from the standings, for good."""
    _rule(server, tournament_id, reason, lambda now: Ruling(disqualify=entrant_number(now, player)))


@app.command("new-code", rich_help_panel=_PANEL)
def new_code(
    tournament_id: TournamentId, player: Who, reason: Reason, server: ServerOption = DEFAULT_SERVER
) -> None:
    """Give a player a code that opens their seat on another device."""
    _rule(server, tournament_id, reason, lambda now: Ruling(issue_code=entrant_number(now, player)))


@app.command(rich_help_panel=_PANEL)
def pause(
    tournament_id: TournamentId, reason: Reason, server: ServerOption = DEFAULT_SERVER
) -> None:
    """Stop every clock and no-show timer."""
    _rule(server, tournament_id, reason, lambda _: Ruling(pause=Ruling.Pause()))


@app.command(rich_help_panel=_PANEL)
def resume(
    tournament_id: TournamentId, reason: Reason, server: ServerOption = DEFAULT_SERVER
) -> None:
    """End a pause."""
    _rule(server, tournament_id, reason, lambda _: Ruling(resume=Ruling.Resume()))


@app.command("add-time", rich_help_panel=_PANEL)
def add_time(
    tournament_id: TournamentId,
    table: Table,
    seconds: Annotated[int, typer.Option(min=1, max=10**6, metavar="N", help="How much.")],
    reason: Reason,
    player: Annotated[str | None, typer.Option(help="Everyone at the table if not given.")] = None,
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Give time in a running game."""

    def ruling(tournament: Tournament) -> Ruling:
        entrant = 0 if player is None else entrant_number(tournament, player)
        return Ruling(add_time=Ruling.AddTime(table=table, entrant=entrant, seconds=seconds))

    _rule(server, tournament_id, reason, ruling)


@app.command(rich_help_panel=_PANEL)
def replay(
    tournament_id: TournamentId,
    table: Table,
    reason: Reason,
    round_: Round = None,
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Void the game at a table of the latest round, and start it again."""

    def ruling(tournament: Tournament) -> Ruling:
        return Ruling(replay=Ruling.Replay(round=round_ or tournament.round_number, table=table))

    _rule(server, tournament_id, reason, ruling)


@app.command(rich_help_panel=_PANEL)
def result(
    tournament_id: TournamentId,
    players: Annotated[
        list[str],
        typer.Argument(
            metavar="PLAYER[=SCORE]...",
            help="The whole table: best first, or with scores. A no-show is PLAYER=forfeit.",
        ),
    ],
    table: Table,
    reason: Reason,
    round_: Round = None,
    places: Annotated[
        str | None,
        typer.Option(metavar="LIST", help="Their places, as 1,1,3, whatever the scores."),
    ] = None,
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Overrule a table's result, or enter one that was played on cardboard."""

    def ruling(tournament: Tournament) -> Ruling:
        number, placings = (
            round_ or tournament.round_number,
            read_placings(tournament, players, places),
        )
        return Ruling(set_result=Ruling.SetResult(round=number, table=table, placings=placings))

    _rule(server, tournament_id, reason, ruling)


@app.command(rich_help_panel=_PANEL)
def cancel(
    tournament_id: TournamentId, reason: Reason, server: ServerOption = DEFAULT_SERVER
) -> None:
    """End the tournament for good, and call off its games."""
    _rule(server, tournament_id, reason, lambda _: Ruling(cancel=Ruling.Cancel()))


def _rule(
    server: str,
    tournament_id: str,
    reason: str,
    ruling: Callable[[Tournament], Ruling],
    name: str = "",
) -> None:
    async def work(client: Client, tournament: Tournament) -> None:
        reply = await client.tournament.make_ruling(
            tournament_id=tournament_id, ruling=ruling(tournament), reason=reason, name=name
        )
        show([printable(reply.record.summary)], code_lines([reply.code] if reply.code.code else []))

    with_tournament(server, tournament_id, work)
