"""Seeing how a tournament stands, and taking its files away."""

import json
import sys
from contextlib import aclosing
from pathlib import Path
from typing import Annotated

import typer
from google.protobuf.json_format import MessageToDict

from brewhouse.client import Client
from brewhouse.errors import BrewhouseError
from brewhouse.terminal import printable
from brewhouse.tournament.spreadsheets import pairings_csv, standings_csv
from brewhouse.tournament.state import Phase
from brewhouse.v1.tournament_view_pb2 import Tournament
from brewhouse_cli.accounts import labels
from brewhouse_cli.connection import DEFAULT_SERVER, ServerOption, run
from brewhouse_cli.export.lost_games import report_lost, set_aside
from brewhouse_cli.output import save
from brewhouse_cli.terminal_game.screen import new_console
from brewhouse_cli.times import time_text
from brewhouse_cli.tournament.archiving import download_archive
from brewhouse_cli.tournament.arguments import (
    AsJson,
    CsvFile,
    Separator,
    TournamentId,
    with_tournament,
)
from brewhouse_cli.tournament.bracket import bracket_lines
from brewhouse_cli.tournament.details import show_details
from brewhouse_cli.tournament.display import (
    advise,
    grid,
    headline,
    print_json,
    progress,
    round_lines,
    ruling_lines,
    show,
    standings_lines,
)

app = typer.Typer()

_PANEL = "Following"


@app.command("list", rich_help_panel=_PANEL)
def list_tournaments(
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="How many.")] = 20,
    mine: Annotated[
        bool, typer.Option("--mine", help="Those that you created, unlisted ones too.")
    ] = False,
    as_json: AsJson = False,
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """List the newest tournaments."""

    async def work(client: Client) -> list[Tournament]:
        found: list[Tournament] = []
        pages = client.tournament.list_tournaments.pages(page_size=min(limit, 50), mine=mine)
        async for page in pages:
            found += page.tournaments
            if len(found) >= limit:
                break
        return found[:limit]

    def row(each: Tournament) -> tuple[object, ...]:
        start = time_text(each.settings.start_time_ms) if each.settings.start_time_ms else ""
        state = progress(each) + ", unlisted" * each.settings.unlisted
        return each.id, each.name, each.player_count, start, state

    found = run(server, work, signed_in=mine)
    if as_json:
        print(json.dumps({"tournaments": [MessageToDict(each) for each in found]}))
    else:
        lines = grid(("Id", "Name", "Players", "Start", ""), map(row, found))
        show(lines or ["You have created none." if mine else "No tournament is listed."])


@app.command("show", rich_help_panel=_PANEL)
def show_tournament(tournament_id: TournamentId, server: ServerOption = DEFAULT_SERVER) -> None:
    """Show its times, description, settings and staff."""
    with_tournament(server, tournament_id, show_details, signed_in=False)


@app.command(rich_help_panel=_PANEL)
def standings(
    tournament_id: TournamentId,
    as_json: AsJson = False,
    csv: CsvFile = None,
    separator: Separator = ",",
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Show the standings with their tiebreaks, or before the start, who has entered."""
    now = run(server, lambda c: c.tournament.get_tournament(tournament_id=tournament_id)).tournament
    if csv and now.entrants_hidden:
        raise BrewhouseError(standings_lines(now)[0])
    if csv:
        save(csv, standings_csv(now, separator))
    elif as_json:
        print_json(now)
    else:
        show(headline(now), standings_lines(now))
        advise(now)


@app.command(rich_help_panel=_PANEL)
def pairings(
    tournament_id: TournamentId,
    round_: Annotated[
        int | None,
        typer.Option(
            "--round",
            min=1,
            max=1000,
            metavar="N",
            help="If not given, the latest, or for --csv all. A league shows later ones too.",
        ),
    ] = None,
    as_json: AsJson = False,
    csv: CsvFile = None,
    separator: Separator = ",",
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Show a round's tables and results."""

    async def work(client: Client) -> None:
        calls = client.tournament
        if csv and not round_:
            files = await calls.export_tournament_csv(
                tournament_id=tournament_id, separator=separator
            )
            save(csv, files.pairings)
            return
        shown = (
            await calls.get_tournament_round(tournament_id=tournament_id, round=round_ or 0)
        ).round
        if csv:
            save(csv, pairings_csv([shown], separator))
        elif as_json:
            print_json(shown)
        else:
            show(round_lines(shown))

    run(server, work)


@app.command(rich_help_panel=_PANEL)
def bracket(
    tournament_id: TournamentId, as_json: AsJson = False, server: ServerOption = DEFAULT_SERVER
) -> None:
    """Draw the knockout, with places and scores, or in a series the games won."""

    async def work(client: Client, tournament: Tournament) -> None:
        drawn = (await client.tournament.get_bracket(tournament_id=tournament_id)).bracket
        if as_json:
            print_json(drawn)
        else:
            show(headline(tournament), bracket_lines(drawn, tournament.settings))

    with_tournament(server, tournament_id, work, signed_in=False)


@app.command(rich_help_panel=_PANEL)
def watch(tournament_id: TournamentId, server: ServerOption = DEFAULT_SERVER) -> None:
    """Show the round and the standings as they change, until the tournament ends."""

    async def work(client: Client) -> None:
        async with aclosing(
            client.tournament.watch_tournament(tournament_id=tournament_id)
        ) as news:
            async for message in news:
                if not message.HasField("tournament"):
                    continue
                now = message.tournament
                new_console().clear()
                tables = round_lines(now.round) if now.HasField("round") else ()
                show(headline(now), tables, standings_lines(now), [" "])
                if Phase(now.phase) in (Phase.FINISHED, Phase.CANCELLED):
                    return

    run(server, work)


@app.command(rich_help_panel=_PANEL)
def rulings(
    tournament_id: TournamentId, as_json: AsJson = False, server: ServerOption = DEFAULT_SERVER
) -> None:
    """List the rulings with their numbers, and for a judge their reasons."""

    async def work(client: Client) -> None:
        reply = await client.tournament.list_rulings(tournament_id=tournament_id)
        if as_json:
            print_json(reply)
        else:
            judges = await labels(client, (record.judge_id for record in reply.rulings))
            show(ruling_lines(reply.rulings, judges) or ["There has been no ruling."])

    run(server, work)


@app.command(rich_help_panel=_PANEL)
def archive(
    tournament_id: TournamentId,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="A zip file.")],
    with_reasons: Annotated[
        bool, typer.Option("--with-reasons", help="For judges: add the reasons for rulings.")
    ] = False,
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Save the signed stream and every finished game's record, for `brewhouse verify`."""
    data, games, lost = run(
        server, lambda client: download_archive(client, tournament_id, with_reasons=with_reasons)
    )
    if lost:
        set_aside(output)
    save(output, data, private=with_reasons)
    print(printable(f"Saved the tournament in {output}. Game records: {games}."), file=sys.stderr)
    report_lost(lost)
