"""Callers who ask for too much, all within the default limits.

Each is a generator that prepares, yields, and then makes its nuisance until it is cancelled.
"""

import asyncio
import io
import itertools
import secrets
import zipfile
from collections import Counter
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from typing import Any

import openpyxl

from brewhouse.client import CallError, Client, Credential
from brewhouse.v1.game_setup_pb2 import BOT_LEVEL_RANDOM


@dataclass
class Scene:
    http_url: str
    grpc_address: str
    admin: Credential
    strangers_game: str
    exits: AsyncExitStack = field(default_factory=AsyncExitStack)
    outcomes: Counter[str] = field(default_factory=Counter)

    async def client(self, credential: Credential | None = None, *, grpc: bool = True) -> Client:
        address = self.grpc_address if grpc else None
        client = Client(self.http_url, grpc_address=address, credential=credential, retry_seconds=0)
        return await self.exits.enter_async_context(client)

    async def guest(self, app_id: str = "") -> Client:
        client = await self.client()
        await client.sign_in_as_guest("Nuisance", app_id=app_id)
        return client

    async def count(self, call: Awaitable[Any]) -> Any:
        try:
            reply = await call
        except CallError as error:
            self.outcomes[error.reason or error.code.name] += 1
            return None
        self.outcomes["OK"] += 1
        return reply

    async def drain(self, stream: AsyncIterator[Any]) -> None:
        async for _ in stream:
            self.outcomes["messages"] += 1

    async def tournament(self, entrants: int) -> tuple[Client, str, list[Any]]:
        organiser = await self.client(self.admin)
        made = await organiser.tournament.create_tournament(name="Open", settings={"rounds": 3})
        if not entrants:
            return organiser, made.tournament.id, []
        file = "\n".join(["Name", *(f"Player {number}" for number in range(entrants))]).encode()
        reply = await organiser.tournament.import_roster(
            tournament_id=made.tournament.id, file=file
        )
        return organiser, made.tournament.id, list(reply.codes)


async def at_rate(per_second: float, call: Callable[[], Awaitable[Any]], most: int = 700) -> None:
    """Does not slow down when the answers do, until `most` are in flight."""
    room, loop = asyncio.Semaphore(most), asyncio.get_running_loop()
    async with asyncio.TaskGroup() as calls:
        for due in itertools.count(loop.time(), 1 / per_second):
            await asyncio.sleep(due - loop.time())
            await room.acquire()
            calls.create_task(call()).add_done_callback(lambda _: room.release())


async def costly_reads(scene: Scene) -> AsyncIterator[None]:
    """One guest sends 190 ListEntries with text a second."""
    guest = await scene.guest()
    game_id = (await guest.table.create_bot_game(opponents=[BOT_LEVEL_RANDOM])).game_id
    await guest.play_out(game_id)
    yield
    ask = guest.game.list_entries
    await at_rate(190, lambda: scene.count(ask(game_id=game_id, include_text=True)))


async def tournament_watchers(scene: Scene, reading: bool = True) -> AsyncIterator[None]:
    """200 clients watch whole views of a tournament of 2,000, which has a ruling each second."""
    organiser, tournament_id, _ = await scene.tournament(2_000)
    streams = []
    for _ in range(200):
        streams.append(
            (await scene.client()).tournament.watch_tournament(tournament_id=tournament_id)
        )
        await anext(streams[-1])
    yield
    entrants, rule = itertools.count(1), organiser.tournament.make_ruling

    def drop_one() -> Awaitable[Any]:
        ruling = {"drop": next(entrants)}
        return scene.count(rule(tournament_id=tournament_id, ruling=ruling, reason="Went home."))

    await asyncio.gather(at_rate(1, drop_one), *map(scene.drain, streams if reading else ()))


def stalled_watchers(scene: Scene) -> AsyncIterator[None]:
    """The same, but the watchers don't read."""
    return tournament_watchers(scene, reading=False)


async def huge_rosters(scene: Scene) -> AsyncIterator[None]:
    """Imports of 100,000 names, 1 MB of commas, and a workbook of 1.5 million styles."""
    organiser, tournament_id, _ = await scene.tournament(0)
    names = b"Name\n" + b"".join(b"p%d\n" % number for number in range(100_000))
    files = [names, b"Name" + b"," * 1_000_000 + b"x", _overstyled_workbook()]
    yield
    for file in itertools.cycle(files):
        await scene.count(
            organiser.tournament.import_roster(tournament_id=tournament_id, file=file)
        )


async def games_at_once(scene: Scene) -> AsyncIterator[None]:
    """One guest makes 400 CreateBotGame calls at once, and again a second after."""
    guest = await scene.guest()
    yield
    while True:
        await asyncio.gather(*(scene.count(guest.table.create_bot_game()) for _ in range(400)))
        await asyncio.sleep(1)


async def throwaway_games(scene: Scene) -> AsyncIterator[None]:
    """One guest loops over create, join and resign against a bot."""
    guest = await scene.guest()
    yield
    while True:
        await _throw_a_game_away(scene, guest)


async def entry_codes(scene: Scene) -> AsyncIterator[None]:
    """2,000 players enter their codes from one address, and one in twenty mistypes once."""
    _, _, codes = await scene.tournament(2_000)
    sign_in = (await scene.client()).player.sign_in_with_entry_code
    typed = iter(
        text
        for number, code in enumerate(codes)
        for text in ([code.code[::-1], code.code] if number % 20 == 0 else [code.code])
    )
    yield
    await at_rate(100, lambda: scene.count(sign_in(entry_code=next(typed, codes[0].code))))


async def slow_webhooks(scene: Scene) -> AsyncIterator[None]:
    """100 apps have receivers that never answer, and their players keep getting notices."""

    async def never_answer(reader: asyncio.StreamReader, _: asyncio.StreamWriter) -> None:
        scene.outcomes["sockets"] += 1
        await reader.read()

    receiver = await asyncio.start_server(never_answer, "127.0.0.1", 0)
    scene.exits.callback(receiver.close)
    url, players = f"http://127.0.0.1:{receiver.sockets[0].getsockname()[1]}/", []
    for _ in range(100):
        made = await (await scene.guest()).app.register_app(display_name="Slow")
        await (await scene.client(Credential(made.secret_key))).webhook.set_webhook(url=url)
        players.append(await scene.guest(made.app.id))
    yield
    turns = itertools.cycle(players)
    await at_rate(30, lambda: _throw_a_game_away(scene, next(turns)))


async def arriving_spectators(scene: Scene) -> AsyncIterator[None]:
    """500 spectators arrive at once at the stranger's game, each on a connection of their own."""
    clients = [await scene.client() for _ in range(500)]
    yield
    streams = (client.game.watch_game(game_id=scene.strangers_game) for client in clients)
    await asyncio.gather(*map(scene.drain, streams))


async def followers(scene: Scene) -> AsyncIterator[None]:
    """200 followers each get every change, while two games a second start and end."""
    guests, streams = itertools.cycle([await scene.guest() for _ in range(10)]), []
    for _ in range(200):
        streams.append((await scene.client(scene.admin)).history.watch_changes())
        await anext(streams[-1])
    yield
    games = at_rate(2, lambda: _throw_a_game_away(scene, next(guests)))
    await asyncio.gather(games, *map(scene.drain, streams))


NUISANCES = {
    nuisance.__name__: nuisance
    for nuisance in (
        costly_reads,
        tournament_watchers,
        stalled_watchers,
        huge_rosters,
        games_at_once,
        throwaway_games,
        entry_codes,
        slow_webhooks,
        arriving_spectators,
        followers,
    )
}


async def _throw_a_game_away(scene: Scene, guest: Client) -> None:
    if made := await scene.count(guest.table.create_bot_game(opponents=[BOT_LEVEL_RANDOM])):
        await scene.count(guest.game.join_game(game_id=made.game_id, entropy=secrets.token_bytes()))
        await scene.count(guest.game.resign_game(game_id=made.game_id))


def _overstyled_workbook() -> bytes:
    plain, stuffed = io.BytesIO(), io.BytesIO()
    openpyxl.Workbook().save(plain)
    with (
        zipfile.ZipFile(plain) as source,
        zipfile.ZipFile(stuffed, "w", zipfile.ZIP_DEFLATED) as out,
    ):
        for name in source.namelist():
            styles = b"<xf/>" * 1_500_000 + b"</cellXfs>"
            out.writestr(name, source.read(name).replace(b"</cellXfs>", styles))
    return stuffed.getvalue()
