"""`brewhouse review`: what the expert makes of a finished game."""

from pathlib import Path
from typing import Annotated

import typer
from google.protobuf.json_format import MessageToJson

from brewhouse_cli.audit.reviews import review_lines, review_record, sound_record
from brewhouse_cli.output import say

app = typer.Typer(add_completion=False)


@app.command()
def review(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A finished game's record.")],
    game: Annotated[
        str | None, typer.Option(metavar="GAME_ID", help="Which game, in a file of several.")
    ] = None,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print the whole review, as the API's GameReview.")
    ] = False,
) -> None:
    """Review a game offline: each seat's chances, its costliest choices, and its luck."""
    record = sound_record(file, game)
    found = review_record(record)
    if as_json:
        print(MessageToJson(found, always_print_fields_with_no_presence=True, sort_keys=True))
        return
    for line in review_lines(record, found):
        say(line)
