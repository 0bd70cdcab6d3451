"""Streams games into a file, and names each that has to be left out."""

import sys
from collections.abc import AsyncIterator
from contextlib import ExitStack
from pathlib import Path

from rich.console import Console

from brewhouse.errors import BrewhouseError
from brewhouse.terminal import printable
from brewhouse_cli.export.formats import Add, Format, adding
from brewhouse_cli.export.games import Found, LeftOut
from brewhouse_cli.export.lost_games import set_aside
from brewhouse_cli.export.tables import Table
from brewhouse_cli.output import writing


async def save(
    games: AsyncIterator[Found | LeftOut], output: Path | None, form: Format, table: Table
) -> None:
    """If any is left out, it fails only once the rest are saved."""
    saved = left_out = 0
    console = Console(stderr=True, quiet=output is None or not sys.stderr.isatty())
    with ExitStack() as stack:
        add = stack.enter_context(adding(form, table, stack.enter_context(writing(output))))
        status = stack.enter_context(console.status("Exporting"))
        async for found in games:
            if lost := found if isinstance(found, LeftOut) else _try_to(add, found):
                print(printable(f"{lost.name} is left out. {lost.why}"), file=sys.stderr)
                left_out += 1
            else:
                saved += 1
                status.update(f"Exported {saved:,}")
        if left_out:
            set_aside(output)
    if output:
        count = "1 game" if saved == 1 else f"{saved:,} games"
        print(printable(f"Saved {count} to {output}."), file=sys.stderr)
    if left_out:
        raise BrewhouseError(f"Games or files that could not be read: {left_out:,}.")


def _try_to(add: Add, found: Found) -> LeftOut | None:
    try:
        add(found)
    except BrewhouseError as error:
        return LeftOut(f"Game {found.game.game_id}", str(error))
    return None
