"""A bot that queues for a game of two and plays it. Usage: python bot.py [SERVER]"""

import asyncio
import random
import sys

from brewhouse.client import Client
from brewhouse.v1.actions_pb2 import Action
from brewhouse.v1.game_pb2 import Game
from brewhouse.v1.matchmaking_pb2 import BotFill


def choose(game: Game) -> Action:
    """Brews whenever it can. Every legal action is in the view, so it needs no rule."""
    brews = [action for action in game.legal_actions if action.HasField("brew")]
    return random.choice(brews or game.legal_actions)


async def main(server: str = "http://127.0.0.1:8080") -> None:
    async with Client(server) as client:
        me = await client.sign_in_as_guest("Python bot")
        # If nobody else comes within a second, one of the server's bots takes the other seat.
        queued = await client.matchmaking.create_ticket(
            player_counts=[2], bot_fill=BotFill(after_seconds=1)
        )
        game = await client.play_out(await client.wait_for_match(queued.ticket), choose)
    print(f"Game {game.id} is over.")
    for standing in game.result.standings:
        who = "me" if standing.player_id == me.id else "the other"
        print(f"{standing.rank}. {who}: {standing.score} VP")


asyncio.run(main(*sys.argv[1:]))
