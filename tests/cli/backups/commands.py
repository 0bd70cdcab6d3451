"""What the tests of backups do again and again."""

import asyncio
import os
import sys

SECRETS = {
    "BREWHOUSE_SERVICE_TOKEN": "t" * 32,
    "BREWHOUSE_SIGNING_KEY": "k" * 43,
    "BREWHOUSE_TOKEN_KEYS": "k" * 32,
}


async def brewhouse(*arguments, status=0, under=(), **variables):
    process = await asyncio.create_subprocess_exec(
        *(*under, sys.executable, "-m", "brewhouse_cli", *map(str, arguments)),
        env=os.environ | variables,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
    )
    output = (await process.communicate())[0].decode()
    assert (process.returncode, "Traceback" in output) == (status, False), output
    return output


async def start_game(client):
    game = (await client.game.create_sandbox_game()).game
    await client.game.join_game(game_id=game.id, entropy=b"e" * 16)
    return game.id


async def move(client, game_id, count):
    """The view after these moves and the bot's answers, when nothing more is about to happen."""
    async with client.play(game_id) as session:
        for _ in range(count):
            await session.act(await session.next_turn(), 0)
        return await session.next_turn()
