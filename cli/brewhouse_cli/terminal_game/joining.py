"""The ways into a game: against bots, through the queue, at a table, or when called."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing, asynccontextmanager, suppress

from rich.console import Console

from brewhouse.client import CallError, Client
from brewhouse.errors import BrewhouseError
from brewhouse.v1.game_setup_pb2 import BotLevel, GameSettings, TimeControl
from brewhouse.v1.table_pb2 import Table
from brewhouse_cli.plain_tables import plain

_WITHDRAW_SECONDS = 2


async def against_bots(
    client: Client, settings: GameSettings, opponents: list[BotLevel.ValueType]
) -> str:
    """Bots don't mind waiting, so there is no clock, which only a private game may lack."""
    relaxed = GameSettings(private=True, time_control=TimeControl(untimed=TimeControl.Untimed()))
    relaxed.MergeFrom(settings)
    return (await client.table.create_bot_game(opponents=opponents, settings=relaxed)).game_id


async def from_queue(client: Client, console: Console, settings: GameSettings, seats: int) -> str:
    reply = await client.matchmaking.create_ticket(player_counts=[seats], settings=settings)
    async with _on_leaving(lambda: client.matchmaking.cancel_ticket(ticket_id=reply.ticket.id)):
        console.print(f"Waiting in the queue for a game of {seats}. Ctrl-C leaves it.")
        return await client.wait_for_match(reply.ticket)


async def as_host(client: Client, console: Console, settings: GameSettings, seats: int) -> str:
    private = GameSettings(private=True)
    private.MergeFrom(settings)
    table = (await client.table.create_table(settings=private, seat_count=seats)).table
    console.print(plain(f"Your table's code is {table.invite_code}. The others run:"))
    command = f"  brewhouse play --server {client.server} --join {table.invite_code} --name NAME"
    console.print(plain(command + " --characters" * settings.characters), soft_wrap=True)
    return await _wait_at(client, console, table)


async def as_guest(client: Client, console: Console, code: str, characters: bool) -> str:
    reply = await client.table.join_table(invite_code=code, agree_to_characters=characters)
    return await _wait_at(client, console, reply.table)


async def next_game(client: Client, console: Console) -> str:
    """The unfinished game that needs the player most, or else the next one that is made."""
    waiting = False
    # The stream is opened first, so that no game can come between a look and the wait.
    async with aclosing(client.notice.watch_notices(only_new=True)) as notices:
        while True:
            await anext(notices)
            if games := (await client.game.list_my_games()).games:
                return games[0].id
            if not waiting:
                console.print("You have no game yet. Waiting for one.")
            waiting = True


async def _wait_at(client: Client, console: Console, table: Table) -> str:
    """Waits until the table's game starts. Its host starts it once every seat is taken."""
    seated = 0
    async with (
        _on_leaving(lambda: client.table.leave_table(table_id=table.id)),
        aclosing(client.table.watch_table(table_id=table.id)) as replies,
    ):
        async for reply in replies:
            now = reply.table
            if now.game_id:
                return now.game_id
            if all(seat.player_id != client.player_id for seat in now.seats):
                raise BrewhouseError("You no longer have a seat at that table.")
            if seated != (seated := len(now.seats)):
                console.print(f"{seated} of {now.seat_count} seats are taken.")
            if seated == now.seat_count and now.host_player_id == client.player_id:
                await client.table.start_table(table_id=table.id)
    raise BrewhouseError("The table closed before its game started.")


@asynccontextmanager
async def _on_leaving(withdraw: Callable[[], Awaitable[object]]) -> AsyncIterator[None]:
    """At Ctrl-C, keeps others from being seated with somebody who has gone."""
    try:
        yield
    except asyncio.CancelledError:
        with suppress(CallError, TimeoutError):
            await asyncio.wait_for(withdraw(), _WITHDRAW_SECONDS)
        raise
