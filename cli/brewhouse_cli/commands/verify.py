"""`brewhouse verify`: checks records with no server and no network."""

from pathlib import Path
from typing import Annotated

import typer

from brewhouse_cli.audit.checking import Checker

app = typer.Typer(add_completion=False)


@app.command()
def verify(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE",
            readable=False,
            help="Files of one or more records, or tournament archives; - is standard input.",
        ),
    ],
    key: Annotated[
        list[str] | None,
        typer.Option(
            "--key",
            metavar="KEY",
            help="Trust only this public key: base64, hexadecimal, or a saved ListKeys reply. "
            "Repeatable.",
        ),
    ] = None,
    receipt: Annotated[
        list[Path] | None,
        typer.Option("--receipt", metavar="FILE", help="Receipts that a player kept. Repeatable."),
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print a line of JSON for each record.")
    ] = False,
) -> None:
    """Check game records offline.

    Exits with 0 if all are sound, 1 if one is shown to be wrong or is unfinished, 2 if a file
    can't be read, and 3 if a key is unknown.
    """
    checker = Checker(key or [], receipt or [], as_json)
    for file in files:
        checker.check(file)
    raise typer.Exit(checker.finish())
