"""`brewhouse export`: saves games as records or as tables."""

import asyncio
import os
import time
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import typer

from brewhouse.client import Client
from brewhouse.errors import BrewhouseError
from brewhouse.ids import is_id
from brewhouse_cli.accounts import player_ids
from brewhouse_cli.connection import DEFAULT_SERVER, ServerOption, run
from brewhouse_cli.export.formats import Format
from brewhouse_cli.export.from_files import games_in
from brewhouse_cli.export.from_server import ServerGames
from brewhouse_cli.export.games import Filters
from brewhouse_cli.export.saving import save
from brewhouse_cli.export.tables import RESULTS, TABLES
from brewhouse_cli.named_games import NamedGame, named_game
from brewhouse_cli.times import read_bound_ms

app = typer.Typer(add_completion=False)


@app.command()
def export(
    sources: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="GAME_ID|FILE",
            help="Games by id or link; or records, tournament archives and folders of those.",
        ),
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
        typer.Option("--format", help="Records (the default), or a table. FILE's name implies it."),
    ] = None,
    table: Annotated[
        Literal["games", "seats", "actions", "events"] | None,
        typer.Option(help="A flat table, as CSV or Parquet."),
    ] = None,
    since: Annotated[
        str | None,
        typer.Option(metavar="WHEN", help='Ended then or later: 2027-01-08, "yesterday" or 7d.'),
    ] = None,
    until: Annotated[
        str | None, typer.Option(metavar="WHEN", help="Ended before then. A day is included.")
    ] = None,
    player: Annotated[
        str | None,
        typer.Option(metavar="HANDLE|ID", help="Their games that you may see, newest first."),
    ] = None,
    ruleset: Annotated[
        str | None, typer.Option(metavar="NAME", help="Played with these cards.")
    ] = None,
    seats: Annotated[
        int | None,
        typer.Option("--seats", "--players", min=2, max=4, help="With so many seats, bots' too."),
    ] = None,
    rated: Annotated[
        bool | None, typer.Option("--rated/--unrated", help="A voided game is unrated.")
    ] = None,
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Save games as records to verify, or as tables to analyse. Filters alone imply --all."""
    filters = Filters(*_span(since, until), player, ruleset, seats, rated)
    ways = [bool(sources), everything, latest is not None].count(True)
    if ways > 1 or not (ways or filters != Filters()):
        raise typer.BadParameter(
            "Give a filter, or exactly one of: game ids or files, --all, or --latest N."
        )
    chosen, columns = form or _format_for(output, table), TABLES[table] if table else RESULTS
    if table and chosen is Format.JSONL:
        raise typer.BadParameter("A table is CSV or Parquet, not JSON lines.")
    if files := _files_among(sources or [], output):
        if player is not None and not is_id(player):
            raise BrewhouseError("Records hold no handles, so give --player the player's id.")
        return asyncio.run(save(games_in(files, filters), output, chosen, columns))
    named = [named_game(text, server) or NamedGame(server, text) for text in sources or ()]
    server, *others = {game.server for game in named} or [server]
    if others:
        raise typer.BadParameter("Those games are on several servers. Export them one at a time.")

    async def work(client: Client) -> None:
        player_id = None if player is None else (await player_ids(client, [player]))[0]
        with_records = chosen is Format.JSONL or table is not None
        games = ServerGames(client, replace(filters, player=player_id), with_records)
        found = games.named([game.game_id for game in named]) if named else games.listed(latest)
        await save(found, output, chosen, columns)

    return run(server, work)


def _span(since: str | None, until: str | None) -> tuple[int | None, int | None]:
    now_ms = time.time_ns() // 1_000_000
    start = None if since is None else read_bound_ms(since, now_ms)
    end = None if until is None else read_bound_ms(until, now_ms, day_end=True)
    if start is not None and end is not None and start >= end:
        raise typer.BadParameter("--since must be earlier than --until.")
    return start, end


def _format_for(output: Path | None, table: str | None) -> Format:
    name = output.name.lower().removesuffix(".gz") if output else ""
    named = (form for form in Format if name.endswith(f".{form}"))
    return next(named, Format.CSV if table else Format.JSONL)


def _files_among(sources: list[str], output: Path | None) -> list[Path]:
    files = [Path(text) for text in sources if os.path.lexists(text) or not named_game(text, "")]
    for file in files:
        if str(file) == "-":
            continue
        if not os.path.lexists(file):
            raise BrewhouseError(f"{file} is no game's id, link or file.")
        if output and output.resolve() == file.resolve():
            raise BrewhouseError(
                f"{file} would be replaced by its own export. Choose another name."
            )
    if 0 < len(files) < len(sources):
        raise typer.BadParameter("Give either games on a server or files, not both.")
    return files
