"""`brewhouse follow`: prints the feed of changes."""

import asyncio
import math
import signal
from pathlib import Path
from typing import Annotated

import typer

from brewhouse.ids import is_id
from brewhouse_cli.accounts import player_ids, signed_in_as
from brewhouse_cli.connection import DEFAULT_SERVER, ServerOption, connect
from brewhouse_cli.following.follower import Follower
from brewhouse_cli.following.place import Subject, kept_place

app = typer.Typer(add_completion=False)


@app.command()
def follow(
    player: Annotated[
        str, typer.Option(metavar="ACCOUNT", help="Only this player's games, by handle or id.")
    ] = "",
    tournament: Annotated[str, typer.Option(metavar="ID", help="Only this tournament's.")] = "",
    app_id: Annotated[
        str, typer.Option("--app", metavar="ID", help="Only those of this app's players.")
    ] = "",
    from_start: Annotated[
        bool, typer.Option("--from-start", help="With no place yet, begin at the first change.")
    ] = False,
    once: Annotated[bool, typer.Option("--once", help="Stop once caught up.")] = False,
    entries: Annotated[bool, typer.Option("--entries", help="Print each game's log too.")] = False,
    file: Annotated[
        Path | None,
        typer.Option(
            "--place", metavar="FILE", dir_okay=False, help="Keep the place here, and resume."
        ),
    ] = None,
    server: ServerOption = DEFAULT_SERVER,
) -> None:
    """Print every start, finish, correction and deletion, as JSON lines."""
    if once and not (from_start or file):
        raise typer.BadParameter("--once has nothing to print without --from-start or --place.")

    async def work() -> None:
        async with connect(server, retry_seconds=60 if once else math.inf) as client:
            # An id is taken as it is, since a deleted player's games are still filed under it.
            [player_id] = await player_ids(client, [player]) if is_handle else [player]
            subject = Subject(
                server=client.server,
                player=player_id,
                tournament=tournament,
                app=app_id,
                entries=entries,
            )
            with kept_place(file, await signed_in_as(client), subject) as (place, save):
                await Follower(client, place, save, once=once).run(from_start=from_start)

    is_handle = player and not is_id(player)
    # A service manager's stop then saves the place, as Ctrl-C does.
    earlier = signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    try:
        asyncio.run(work())
    except KeyboardInterrupt:
        raise typer.Exit(130) from None
    finally:
        signal.signal(signal.SIGTERM, earlier)
