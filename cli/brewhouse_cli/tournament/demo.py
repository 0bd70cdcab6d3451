"""`brewhouse demo --tournament`: a small event played by bots, through the public API."""

import asyncio
import tempfile
from collections.abc import AsyncGenerator
from contextlib import aclosing
from pathlib import Path

from brewhouse.client import Client
from brewhouse.errors import BrewhouseError
from brewhouse.record import Verdict
from brewhouse.tournament.state import Phase
from brewhouse.v1.tournament_log_pb2 import Ruling, TournamentSettings
from brewhouse.v1.tournament_pb2 import ImportRosterRequest
from brewhouse.v1.tournament_view_pb2 import EntryCode, Tournament
from brewhouse_cli.audit.trust import Trust
from brewhouse_cli.stack.supervisor import Stack
from brewhouse_cli.tournament.archiving import download_archive
from brewhouse_cli.tournament.display import code_lines, round_lines, show
from brewhouse_cli.tournament.verify import ArchiveReport, verify_archive
from brewhouse_gateway.admin.roles import appoint_admin
from brewhouse_server.settings import RedisSettings
from brewhouse_server.store import Store

_NAMES = (
    "Alder",
    "Bramble",
    "Clover",
    "Fern",
    "Hazel",
    "Juniper",
    "Nettle",
    "Rowan",
    "Sorrel",
    "Thistle",
    "Yarrow",
)
_SETTINGS = TournamentSettings(rounds=2, top_cut=4, manual_rounds=True)


async def show_a_tournament(stack: Stack) -> None:
    """Runs the event on a temporary stack, and raises unless its archive verifies."""
    async with Client(stack.http_url) as organiser:
        await make_admin(stack, organiser)
        calls = organiser.tournament
        tournament_id = (
            await calls.create_tournament(name="Bots' Open", settings=_SETTINGS)
        ).tournament.id
        rows = [ImportRosterRequest.Row(name=name) for name in _NAMES]
        codes = (await calls.import_roster(tournament_id=tournament_id, rows=rows)).codes
        show(
            [f"{len(codes)} bots enter two Swiss rounds and a final, each with a code."],
            code_lines(codes),
        )
        bots = (play_tournament(stack, code) for code in codes)
        await asyncio.gather(_run_rounds(organiser, tournament_id), *bots)
        data = (await download_archive(organiser, tournament_id, with_reasons=True)).data

    print("\nChecking the signed archive offline.")
    with tempfile.TemporaryDirectory() as folder:
        report = await asyncio.to_thread(_verified, Path(folder) / "tournament.zip", data)
    show(report.lines)
    if report.fields["verdict"] is not Verdict.SOUND:
        raise BrewhouseError("The tournament's archive does not verify.")


async def make_admin(stack: Stack, client: Client) -> None:
    """Signs in, and takes the role as an operator would give it."""
    player = await client.sign_in_as_guest("Organiser")
    async with Store(stack.settings_for(RedisSettings)) as store:
        await appoint_admin(store, player.id)


async def play_tournament(stack: Stack, code: EntryCode) -> None:
    """Signs in with an entry code, and plays at random in each game until the event is over."""
    async with Client(stack.http_url, grpc_address=stack.grpc_address) as bot:
        reply = await bot.player.sign_in_with_entry_code(entry_code=code.code)
        bot.adopt(reply)
        played = {""}
        async with aclosing(_views(bot, reply.tournament_id)) as views:
            async for view in views:
                if view.your_game_id not in played:
                    played.add(view.your_game_id)
                    await bot.play_out(view.your_game_id)
                if Phase(view.phase) is Phase.FINISHED:
                    return


async def _run_rounds(organiser: Client, tournament_id: str) -> None:
    calls = organiser.tournament
    for number in range(1, _SETTINGS.rounds + 2):
        await calls.start_round(tournament_id=tournament_id, round=number)
        async with aclosing(_views(organiser, tournament_id)) as views:
            async for view in views:
                if all(table.finished for table in view.round.tables):
                    show(["", *round_lines(view.round)])
                    break
        if number == 1:
            drop = Ruling(drop=view.entrants[-1].number)
            reason = "They have a train to catch."
            reply = await calls.make_ruling(tournament_id=tournament_id, ruling=drop, reason=reason)
            show(["", f"{reply.record.summary} {reason}"])


async def _views(client: Client, tournament_id: str) -> AsyncGenerator[Tournament, None]:
    async with aclosing(client.tournament.watch_tournament(tournament_id=tournament_id)) as news:
        async for message in news:
            if message.HasField("tournament"):
                yield message.tournament


def _verified(path: Path, data: bytes) -> ArchiveReport:
    path.write_bytes(data)
    return verify_archive(path, Trust([]))
