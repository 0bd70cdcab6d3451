"""`brewhouse play`: a game in the terminal."""

import asyncio
import shlex
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from enum import StrEnum
from typing import Annotated

import typer
from rich.console import Console

from brewhouse.client import Client
from brewhouse.v1.game_setup_pb2 import BotLevel, GameSettings
from brewhouse_cli.connection import (
    SERVER_OPTION,
    connect,
    credential_file,
    games_folder,
    not_text,
    resume,
)
from brewhouse_cli.stack.supervisor import Stack
from brewhouse_cli.terminal_game import joining
from brewhouse_cli.terminal_game.run import Preferences, is_signed_in, sit
from brewhouse_cli.terminal_game.screen import new_console

app = typer.Typer(add_completion=False)

_PATIENCE_SECONDS = 120


class Level(StrEnum):
    RANDOM = "random"
    HEURISTIC = "heuristic"
    SEARCH = "search"
    EXPERT = "expert"


@app.command()
def play(
    server: Annotated[str | None, SERVER_OPTION] = None,
    name: Annotated[
        str, typer.Option(help="Play as a guest of this name, and not as the saved sign-in.")
    ] = "",
    players: Annotated[int, typer.Option(min=2, max=4, help="How many seats, with yours.")] = 2,
    level: Annotated[Level, typer.Option(help="How well the bots play.")] = Level.HEURISTIC,
    queue: Annotated[bool, typer.Option("--queue", help="Meet other people in the queue.")] = False,
    invite: Annotated[
        bool, typer.Option("--invite", help="Open a table, and get a code for your friends.")
    ] = False,
    join: Annotated[str, typer.Option(metavar="CODE", help="Join a friend's table.")] = "",
    game: Annotated[
        str, typer.Option(metavar="GAME_ID", help="Take your seat in a game that you are in.")
    ] = "",
    next_game: Annotated[
        bool,
        typer.Option("--next", help="Play your next game, as in a tournament, once there is one."),
    ] = False,
    ruleset: Annotated[
        str, typer.Option(help="The cards to use. `brewhouse ruleset list` describes each.")
    ] = "standard",
    characters: Annotated[
        bool, typer.Option("--characters", help="Deal each seat a Character.")
    ] = False,
    confirm: Annotated[
        bool, typer.Option(help="Ask before an action that can't be undone.")
    ] = True,
) -> None:
    """Play in the terminal: against bots, unless you ask for people.

    With no --server it starts a temporary one, which ends when you leave.
    """
    if sum(map(bool, (queue, invite, join, game, next_game))) > 1:
        raise typer.BadParameter("Choose one of --queue, --invite, --join, --game and --next.")
    if (join or game or next_game) and not server:
        raise typer.BadParameter("Say with --server where that game is.")
    console = new_console()
    settings = GameSettings(ruleset=ruleset, characters=characters)
    chose = not (join or game or next_game)
    preferences = Preferences(confirm, settings if chose else None, players if chose else None)

    async def find_game(client: Client) -> str:
        if game:
            return game.strip()
        if next_game:
            return await joining.next_game(client, console)
        if join:
            return await joining.as_guest(client, console, join, characters)
        if invite:
            return await joining.as_host(client, console, settings, players)
        if queue:
            return await joining.from_queue(client, console, settings, players)
        bots = [BotLevel.Value(f"BOT_LEVEL_{level.name}")] * (players - 1)
        return await joining.against_bots(client, settings, bots)

    try:
        asyncio.run(_play(console, server, name.strip(), find_game, preferences))
    except UnicodeEncodeError as error:
        raise not_text(error) from error


async def _play(
    console: Console,
    server: str | None,
    name: str,
    find_game: Callable[[Client], Awaitable[str]],
    preferences: Preferences,
) -> None:
    async with AsyncExitStack() as exits:
        if server:
            connection = connect(server, profile=name, retry_seconds=_PATIENCE_SECONDS)
            client = await exits.enter_async_context(connection)
            file = credential_file(server, name)
            signed_in = await is_signed_in(client) or (
                client.credential is not None and await resume(client, file, file.kept())
            )
        else:
            with console.status("Starting a temporary server"):
                stack = await exits.enter_async_context(Stack())
            console.print(f"A temporary server is at {stack.http_url}.")
            client = await exits.enter_async_context(
                Client(stack.http_url, proof_folder=games_folder())
            )
            signed_in = False
        if not signed_in:
            await client.sign_in_as_guest(name)
        game_id = await find_game(client)
        way_back = "You have left, and the game has ended with its temporary server."
        if server:
            command = ["brewhouse", "play", "--server", client.server, "--game", game_id]
            command += ["--name", name] if name else []
            command += [] if preferences.confirm else ["--no-confirm"]
            way_back = f"You have left. To come back, run: {shlex.join(command)}"
        await sit(client, console, game_id, way_back, preferences)
