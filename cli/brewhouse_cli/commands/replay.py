"""`brewhouse replay`: a game as sentences, and its board at any version."""

import os
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from brewhouse.errors import BrewhouseError
from brewhouse.record import NotARecordError
from brewhouse.terminal import printable
from brewhouse_cli.audit.replays import Replay, from_record, from_server
from brewhouse_cli.audit.timeline import duration
from brewhouse_cli.connection import DEFAULT_SERVER, ServerOption, run
from brewhouse_cli.named_games import named_game
from brewhouse_cli.output import say
from brewhouse_cli.terminal_game import render_board
from brewhouse_cli.times import utc_text

app = typer.Typer(add_completion=False)


@app.command()
def replay(
    source: Annotated[
        str, typer.Argument(metavar="GAME_ID|FILE", help="A game's id, its link, or a record.")
    ],
    at: Annotated[
        int | None,
        typer.Option(min=1, max=2**32 - 1, metavar="VERSION", help="Stop here, not at the end."),
    ] = None,
    board: Annotated[bool, typer.Option(help="Draw the board where the replay stops.")] = True,
    log: Annotated[bool, typer.Option(help="Print what happened, version by version.")] = True,
    game: Annotated[
        str | None, typer.Option(metavar="GAME_ID", help="Which game, in a file of several.")
    ] = None,
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Print a game as sentences, and draw its board at any version."""
    if (named := named_game(source, server)) and not os.path.lexists(source):
        shown = run(named.server, lambda client: from_server(client, named.game_id, at))
    else:
        try:
            shown = from_record(Path(source), game, at)
        except NotARecordError as error:
            raise NotARecordError(
                f"{source} is neither a game's id nor a record. {error}"
            ) from error
    say(f"Game {shown.game_id}, up to version {len(shown.lines)}")
    say(", ".join(f"Seat {n}: {name}" for n, name in enumerate(shown.names, 1)))
    if log:
        _print_log(shown)
    if board:
        _draw_board(shown)
    if shown.correction:
        print(shown.correction.sentence)
    if shown.problem:
        raise BrewhouseError(shown.problem)


def _print_log(shown: Replay) -> None:
    print()
    width = len(str(len(shown.lines)))
    print(f"It was made at {utc_text(shown.times_ms[0])}. Times count from then.")
    widest = len(duration(shown.times_ms[-1] - shown.times_ms[0]))
    for version, (lines, time_ms) in enumerate(zip(shown.lines, shown.times_ms, strict=True), 1):
        start = f"{version:>{width}}  {duration(time_ms - shown.times_ms[0]):>{widest}}"
        for line in lines:
            print(f"{start}  {printable(line.text)}")
            start = " " * len(start)


def _draw_board(shown: Replay) -> None:
    print()
    if shown.board is None:
        print("The game has not been dealt.")
        return
    Console().print(
        render_board(shown.board, shown.ruleset, shown.names, shown.hands, shown.your_seat)
    )
