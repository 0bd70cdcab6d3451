"""`brewhouse audit`: one page on a disputed game."""

import os
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

import typer

from brewhouse.record import NotARecordError, read_receipts
from brewhouse.record.verifier import verify_alone
from brewhouse.terminal import printable
from brewhouse_cli.audit.checking import EXIT_STATUSES
from brewhouse_cli.audit.findings import describe
from brewhouse_cli.audit.page import Case, fetch_case, page_of
from brewhouse_cli.audit.replays import choose_record
from brewhouse_cli.audit.trust import Trust
from brewhouse_cli.connection import DEFAULT_SERVER, ServerOption, run
from brewhouse_cli.named_games import named_game
from brewhouse_cli.output import save

app = typer.Typer(add_completion=False)


@app.command()
def audit(
    source: Annotated[
        str, typer.Argument(metavar="GAME", help="A game's id, its replay link, or its record.")
    ],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", metavar="FILE", help="Where to save.", show_default="GAME_ID.html"
        ),
    ] = None,
    key: Annotated[
        list[str] | None, typer.Option("--key", metavar="KEY", help="As for `verify`. Repeatable.")
    ] = None,
    receipt: Annotated[
        list[Path] | None,
        typer.Option("--receipt", metavar="FILE", help="Receipts that a player kept. Repeatable."),
    ] = None,
    game: Annotated[
        str | None, typer.Option(metavar="GAME_ID", help="Which game, in a file of several.")
    ] = None,
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Write one HTML page on a game: its verdict, its timeline, and its rolls against the odds.

    It exits as `verify` does.
    """
    receipts = [kept for file in receipt or () for kept in read_receipts(file)]
    if (named := named_game(source, server)) and not os.path.lexists(source):
        case = run(named.server, lambda client: fetch_case(client, named.game_id))
    else:
        try:
            case = Case(choose_record(Path(source), game))
        except NotARecordError as error:
            raise NotARecordError(f"{source} is no game's id, link or record. {error}") from error
    keys, whose = Trust(key or []).for_record(case.record)
    report = verify_alone(case.record, keys=keys, receipts=receipts)
    output = output or Path(f"{quote(report.game_id[:64], safe='') or 'audit'}.html")
    save(output, page_of(case, report, whose).encode(errors="replace"))
    if str(output) != "-":
        print(describe(report, whose)[0], printable(f"The page is in {output}."), sep="\n")
    raise typer.Exit(EXIT_STATUSES.get(report.verdict, 0))
