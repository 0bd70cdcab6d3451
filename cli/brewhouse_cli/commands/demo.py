"""`brewhouse demo`: bots play a game through a temporary server, and its record is verified."""

import asyncio
from typing import Annotated

import typer

from brewhouse_cli.stack.supervisor import Stack
from brewhouse_cli.terminal_game.demo import show_a_game
from brewhouse_cli.terminal_game.screen import new_console
from brewhouse_cli.tournament.demo import show_a_tournament

app = typer.Typer(add_completion=False)


@app.command()
def demo(
    players: Annotated[int, typer.Option(min=2, max=4, help="How many bots play the game.")] = 3,
    tournament: Annotated[
        bool, typer.Option("--tournament", help="Show a small tournament instead.")
    ] = False,
) -> None:
    """Watch bots play a game through a temporary server, then verify its record."""
    asyncio.run(_demo(players, tournament))


async def _demo(players: int, tournament: bool) -> None:
    console = new_console()
    console.print("Starting Redis, the engine, matchmaking and the gateway.")
    async with Stack(settings={"BREWHOUSE_RATE_LIMITS": "off"}) as stack:
        if tournament:
            await show_a_tournament(stack)
        else:
            await show_a_game(console, stack.http_url, stack.grpc_address, players)
