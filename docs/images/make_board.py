"""Makes board.png. From the repository's root: .venv/bin/python -m docs.images.make_board"""

import asyncio
import random
from pathlib import Path

from tests.support.stacks import InspectableStack
from tests.web.games import play_until, sandbox_game
from tests.web.visitor import Visitor, chromium

PICTURE = Path(__file__).with_name("board.png")


def worth_a_picture(game):
    board = game.board
    pool = board.seats[game.your_seat].pool
    return board.turn.round == 3 and len(pool) <= 4 and not board.turn.placed


async def main():
    async with InspectableStack() as stack, stack.client() as client, chromium() as browser:
        await client.sign_in_as_guest("Hazel")
        game_id = await sandbox_game(client, "picture", bots=2)
        await play_until(client, game_id, worth_a_picture, random.Random(1))
        visitor = await Visitor.arrive(browser, stack.http_url, client=client)
        await visitor.open(f"/game/{game_id}")
        await visitor.page.locator(".held:enabled").first.click()
        await visitor.sees("Hazel")
        await visitor.page.mouse.move(0, 0)
        await visitor.page.screenshot(path=PICTURE)
    print(f"{PICTURE.name}: {PICTURE.stat().st_size // 1000} KB")


if __name__ == "__main__":
    asyncio.run(main())
