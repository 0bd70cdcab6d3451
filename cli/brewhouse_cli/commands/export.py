"""`brewhouse export`: saves games' records, or their results."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from brewhouse.client import Client
from brewhouse.terminal import printable
from brewhouse_cli.audit.exporting import Export, Format
from brewhouse_cli.audit.links import NamedGame, named_game
from brewhouse_cli.audit.lost_games import report_lost, set_aside
from brewhouse_cli.audit.output import writing
from brewhouse_cli.connection import DEFAULT_SERVER, ServerOption, run

app = typer.Typer(add_completion=False)


@app.command()
def export(
    game_ids: Annotated[
        list[str] | None,
        typer.Argument(metavar="GAME_ID", help="Finished games, by id or by link."),
    ] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Every finished public game, oldest first.")
    ] = False,
    latest: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="The N latest finished public games, newest first."),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Where to save, instead of standard output. A name ending in .gz is compressed.",
        ),
    ] = None,
    form: Annotated[
        Format | None,
        typer.Option(
            "--format", help="Records (the default), or a table of results (the default for .csv)."
        ),
    ] = None,
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Save games as records to verify, or as a CSV of results."""
    if [bool(game_ids), everything, latest is not None].count(True) != 1:
        raise typer.BadParameter("Give exactly one of: game ids, --all, or --latest N.")
    named = [named_game(text, server) or NamedGame(server, text) for text in game_ids or ()]
    server, *others = {game.server for game in named} or [server]
    if others:
        raise typer.BadParameter("Those games are on several servers. Export them one at a time.")
    game_ids = [game.game_id for game in named]
    named_csv = output is not None and output.name.lower().endswith((".csv", ".csv.gz"))
    chosen = form or (Format.CSV if named_csv else Format.JSONL)

    async def work(client: Client) -> Export:
        with writing(output) as write:
            job = Export(client, chosen, write)
            await (job.named(game_ids) if game_ids else job.finished(latest))
            if job.lost:
                set_aside(output)
        return job

    job = run(server, work)
    if output:
        games = "1 game" if job.count == 1 else f"{job.count:,} games"
        print(printable(f"Saved {games} to {output}."), file=sys.stderr)
    report_lost(job.lost)
