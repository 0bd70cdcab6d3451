"""The game of `brewhouse demo`: bots that use only the public API, and a spectator."""

import asyncio
import random
from contextlib import AsyncExitStack, aclosing

from rich.console import Console

from brewhouse.client import Client
from brewhouse.errors import BrewhouseError
from brewhouse.record import KeptReceipt, download_record, verify
from brewhouse.v1.actions_pb2 import Action
from brewhouse.v1.game_pb2 import Game
from brewhouse.v1.ruleset_pb2 import Ruleset
from brewhouse_cli.audit.findings import describe
from brewhouse_cli.terminal_game.screen import Screen

_NAMES = ("Hazel", "Juniper", "Sorrel", "Thistle")
_HIGHLIGHTS = ("event.potion_brewed", "event.creature_trained", "event.forest_claimed")


async def show_a_game(console: Console, server: str, grpc_address: str, players: int) -> None:
    async with AsyncExitStack() as clients:
        spectator = await clients.enter_async_context(Client(server))
        bots = [
            await clients.enter_async_context(Client(server, grpc_address=grpc_address))
            for _ in range(players)
        ]
        game_id, *_ = await asyncio.gather(
            *(_queue(bot, name, players) for bot, name in zip(bots, _NAMES, strict=False))
        )
        game = (await spectator.game.get_game(game_id=game_id)).game
        screen = await Screen.of(console, spectator, game)
        screen.say(f"{players} bots have queued, and are matched in game {game_id}.")
        playing = asyncio.gather(*(_play(bot, game_id, screen.ruleset) for bot in bots))
        _, receipts = await asyncio.gather(_watch(spectator, screen, game_id), playing)
        record = await download_record(spectator, game_id)

    screen.say("Checking the game's record offline, against the receipts that the bots kept.")
    report = verify(record, receipts=[receipt for kept in receipts for receipt in kept])
    console.print("\n".join(describe(report)), soft_wrap=True)
    if not report.sound:
        raise BrewhouseError("The game's record does not verify.")


async def _queue(bot: Client, name: str, players: int) -> str:
    await bot.sign_in_as_guest(name)
    reply = await bot.matchmaking.create_ticket(player_counts=[players])
    return await bot.wait_for_match(reply.ticket)


async def _play(bot: Client, game_id: str, ruleset: Ruleset) -> list[KeptReceipt]:
    forest_spaces = {space.id for forest in ruleset.forests for space in forest.spaces}

    def appeal(action: Action) -> float:
        rewarded = action.place.space in forest_spaces and not action.place.pay
        idle = action.WhichOneof("kind") in ("decline", "turn_die")
        return 2 * action.HasField("brew") + rewarded - idle + random.random()

    async with bot.play(game_id) as session:
        while game := await session.next_turn():
            await session.act(game, max(game.legal_actions, key=appeal))
    return session.proof.receipts


async def _watch(spectator: Client, screen: Screen, game_id: str) -> None:
    game, last_move = Game(), 0
    async with aclosing(spectator.follow(game_id, include_text=True)) as updates:
        async for update in updates:
            game = update.game or game
            if update.entry is None:
                continue
            for line in update.entry.lines:
                if line.key.startswith("event.round_started"):
                    screen.console.line()
                    screen.say(line.text, "bold")
                elif line.key == "event.round_ended":
                    last_move = update.entry.version
                elif line.key.startswith(_HIGHLIGHTS):
                    screen.say(f"  {line.text}")
    # By the end the dice have left the Forests, so the fullest board is the one just before.
    earlier = await spectator.game.get_game(game_id=game_id, at_version=max(1, last_move - 1))
    screen.console.line()
    screen.say("The table just before the last round ended:", "bold")
    screen.show_board(earlier.game)
    screen.show_result(game)
