"""Rulings."""

from collections.abc import Awaitable, Callable
from typing import Annotated

import typer

from brewhouse.client import Client
from brewhouse.errors import BrewhouseError
from brewhouse.terminal import printable
from brewhouse.v1.tournament_log_pb2 import Newcomer, Ruling
from brewhouse.v1.tournament_pb2 import MakeRulingRequest
from brewhouse.v1.tournament_view_pb2 import Tournament
from brewhouse_cli.connection import DEFAULT_SERVER, ServerOption
from brewhouse_cli.tournament.arguments import TournamentId, Who, entrant_number, with_tournament
from brewhouse_cli.tournament.display import code_lines, headline, round_lines, show
from brewhouse_cli.tournament.options import InSeconds, duration_of
from brewhouse_cli.tournament.placings import read_placings
from brewhouse_cli.tournament.seating import reseated
from brewhouse_cli.tournament.sending import send_once
from brewhouse_cli.tournament.starting import previewed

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
    if rating is not None and not new:
        raise BrewhouseError("--rating is for a --new player.")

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
    """Remove a player from their game and from the standings."""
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
    reason: Reason,
    time: Annotated[str | None, typer.Option(metavar="DURATION", help="As 5m, or 3d.")] = None,
    seconds: InSeconds = None,
    player: Annotated[str | None, typer.Option(help="Everyone at the table if not given.")] = None,
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Give time in a running game, and move its table's limit by as much."""
    if not (added := duration_of("--time", time, "--seconds", seconds)):
        raise BrewhouseError("Say how much, as in --time 5m or --time 3d.")

    def ruling(tournament: Tournament) -> Ruling:
        entrant = 0 if player is None else entrant_number(tournament, player)
        return Ruling(add_time=Ruling.AddTime(table=table, entrant=entrant, seconds=added))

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
        return Ruling(replay=Ruling.Replay(round=round_ or _latest(tournament), table=table))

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
    """Overrule a table's result, or enter one from cardboard. Scores left out are kept."""

    async def decide(client: Client, tournament: Tournament) -> Ruling:
        calls = client.tournament
        reply = await calls.get_tournament_round(tournament_id=tournament_id, round=round_ or 0)
        had = {seat.entrant: seat.score for each in reply.round.tables for seat in each.seats}
        placings = read_placings(tournament, players, places, had)
        number = reply.round.number
        return Ruling(set_result=Ruling.SetResult(round=number, table=table, placings=placings))

    _look_and_rule(server, tournament_id, reason, decide)


@app.command(rich_help_panel=_PANEL)
def rename(
    tournament_id: TournamentId,
    player: Who,
    name: Annotated[str, typer.Argument(help="What they are to be called.")],
    reason: Reason,
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Change an entrant's name in this tournament."""

    def ruling(tournament: Tournament) -> Ruling:
        return Ruling(rename=Ruling.Rename(entrant=entrant_number(tournament, player)))

    _rule(server, tournament_id, reason, ruling, name=name)


@app.command("call-time", rich_help_panel=_PANEL)
def call_time(
    tournament_id: TournamentId,
    reason: Reason,
    table: Annotated[
        int | None, typer.Option(min=1, max=1000, metavar="N", help="Every table if not given.")
    ] = None,
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """End the round's games, once every seat has had equal turns."""

    def ruling(tournament: Tournament) -> Ruling:
        return Ruling(call_time=Ruling.CallTime(round=_latest(tournament), table=table or 0))

    _rule(server, tournament_id, reason, ruling)


@app.command(rich_help_panel=_PANEL)
def unpair(
    tournament_id: TournamentId,
    reason: Reason,
    round_: Round = None,
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Take the latest round back, and void its games. It then waits for `next`."""

    def ruling(tournament: Tournament) -> Ruling:
        return Ruling(unpair=Ruling.Unpair(round=round_ or _latest(tournament)))

    _rule(server, tournament_id, reason, ruling)


@app.command(rich_help_panel=_PANEL)
def reseat(
    tournament_id: TournamentId,
    reason: Reason,
    tables: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[TABLE=PLAYER,PLAYER]...",
            help="The tables that change, as 2=Ann,Bo or bye=Cy. The first seat starts.",
        ),
    ] = None,
    swap: Annotated[
        tuple[str, str] | None, typer.Option(metavar="PLAYER PLAYER", help="Two who change seats.")
    ] = None,
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Change seats in the round that is being played, or between rounds in the next."""
    if bool(tables) == bool(swap):
        raise BrewhouseError("Give either the tables that change, as 2=Ann,Bo, or --swap Ann Bo.")

    async def decide(client: Client, tournament: Tournament) -> Ruling:
        between = all(table.finished for table in tournament.round.tables)
        round_ = await previewed(client, tournament_id) if between else tournament.round
        return Ruling(reseat=reseated(tournament, round_, tables or (), swap or ()))

    _look_and_rule(server, tournament_id, reason, decide)


@app.command(rich_help_panel=_PANEL)
def revert(
    tournament_id: TournamentId,
    number: Annotated[
        int, typer.Argument(metavar="RULING", min=1, max=10**9, help="Its number in `rulings`.")
    ],
    reason: Reason,
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Undo a ruling."""
    _rule(server, tournament_id, reason, lambda _: Ruling(revert=Ruling.Revert(version=number)))


@app.command(rich_help_panel=_PANEL)
def finish(
    tournament_id: TournamentId, reason: Reason, server: ServerOption = DEFAULT_SERVER
) -> None:
    """Make the latest round the last. The standings are final once it is complete."""
    _rule(server, tournament_id, reason, lambda _: Ruling(finish=Ruling.Finish()))


@app.command(rich_help_panel=_PANEL)
def cancel(
    tournament_id: TournamentId, reason: Reason, server: ServerOption = DEFAULT_SERVER
) -> None:
    """End the tournament with no winner, and call off its games."""
    _rule(server, tournament_id, reason, lambda _: Ruling(cancel=Ruling.Cancel()))


def _rule(
    server: str,
    tournament_id: str,
    reason: str,
    ruling: Callable[[Tournament], Ruling],
    name: str = "",
) -> None:
    async def decide(_: Client, tournament: Tournament) -> Ruling:
        return ruling(tournament)

    _look_and_rule(server, tournament_id, reason, decide, name)


def _look_and_rule(
    server: str,
    tournament_id: str,
    reason: str,
    decide: Callable[[Client, Tournament], Awaitable[Ruling]],
    name: str = "",
) -> None:
    async def work(client: Client, before: Tournament) -> None:
        async def request() -> MakeRulingRequest:
            ruling = await decide(client, before)
            return MakeRulingRequest(
                tournament_id=tournament_id, ruling=ruling, reason=reason, name=name
            )

        reply = await send_once(client, request)
        now, record = reply.tournament, reply.record
        if record.version <= before.version:
            undone = f", and ruling {record.reverted_by} reverted it" * bool(record.reverted_by)
            print(f"This ruling had arrived earlier{undone}. Nothing more was done.")
        codes = code_lines([reply.code] if reply.code.code else [])
        show([printable(f"Ruling {record.version}: {record.summary}"), *headline(now)], codes)
        if record.version > before.version and (number := record.ruling.reseat.round):
            seated = now.round if number == now.round_number else await previewed(client, now.id)
            show(["", *round_lines(seated)])

    with_tournament(server, tournament_id, work)


def _latest(tournament: Tournament) -> int:
    if not tournament.round_number:
        raise BrewhouseError("No round has been paired.")
    return tournament.round_number
