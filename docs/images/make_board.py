"""Makes board.png. From the repository's root: .venv/bin/python -m docs.images.make_board"""

import asyncio
import random
from io import BytesIO
from pathlib import Path

from PIL import Image, ImageOps

from tests.support.stacks import InspectableStack
from tests.web.games import play_until, sandbox_game
from tests.web.visitor import DESKTOP, Visitor, chromium

PICTURE = Path(__file__).with_name("board.png")


def in_mid_round(game):
    board = game.board
    pool = board.seats[game.your_seat].pool
    return board.turn.round == 2 and len(pool) <= 4 and not board.turn.placed


async def game_with_every_season(client):
    for seed in range(200):
        game_id = await sandbox_game(client, str(seed), bots=2)
        game = await play_until(client, game_id, in_mid_round, random.Random(1))
        cards = (await client.game.get_ruleset(hash=game.ruleset_hash)).ruleset.forests
        row = [cards[slot.forest - 1] for slot in game.board.forests]
        if game.legal_actions and len({card.seasons[0] for card in row}) == 4:
            return game_id
        await client.game.resign_game(game_id=game_id)
    raise LookupError("No seed deals a row with every season.")


async def main():
    async with InspectableStack() as stack, stack.client() as client, chromium() as browser:
        await client.sign_in_as_guest("Hazel")
        game_id = await game_with_every_season(client)
        visitor = await Visitor.arrive(browser, stack.http_url, client=client, screen=DESKTOP)
        await visitor.open(f"/game/{game_id}")
        await visitor.may_act()
        await visitor.page.locator(".held.usable").first.click()
        await visitor.sees("Hazel")
        await visitor.page.mouse.move(0, 0)
        shot = Image.open(BytesIO(await visitor.page.screenshot())).convert("RGB")
    # The lowest bits are mostly dithering, which nobody sees and PNG can't compress.
    ImageOps.posterize(shot, 6).save(PICTURE, optimize=True)
    print(f"{PICTURE.name}: {PICTURE.stat().st_size // 1000} KB")


if __name__ == "__main__":
    asyncio.run(main())
