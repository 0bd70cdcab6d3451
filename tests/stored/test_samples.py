"""Redis data that was saved once. If this fails, a deployment would lose something on upgrading."""

import asyncio
import gzip
import json
from contextlib import AsyncExitStack

import pytest

from brewhouse.record import download_record, verify
from tests.stored.make_sample import FOLDER, KEYS, answer


def cut_to(saved, now):
    """`now` without the fields that have been added since."""
    if isinstance(saved, dict) and isinstance(now, dict):
        return {name: cut_to(saved[name], now[name]) for name in saved if name in now}
    if isinstance(saved, list) and isinstance(now, list) and len(saved) == len(now):
        return list(map(cut_to, saved, now))
    return now


@pytest.mark.parametrize("file", sorted(FOLDER.iterdir()), ids=lambda file: file.name)
async def test_it_gives_the_same_answers_and_play_goes_on(
    file, redis_server, start_stack, tmp_path
):
    sample = json.loads(gzip.decompress(file.read_bytes()))
    for name, *words in sample["commands"]:
        redis_server.client.execute_command(name, *(word.encode("latin-1") for word in words))
    stack = start_stack(redis=redis_server, settings=KEYS)

    async with AsyncExitStack() as exits:
        people = {}
        for who, token in sample["refresh_tokens"].items():
            people[who] = client = await exits.enter_async_context(stack.client())
            client.adopt(await client.player.refresh_token(refresh_token=token))
        for who, call, request, saved in sample["answers"]:
            assert saved
            assert cut_to(saved, await answer(people[who], call, request)) == saved, call

        game_id = sample["unfinished_game_id"]
        await asyncio.gather(*(people[who].play_out(game_id) for who in ("ada", "bo")))
        (tmp_path / "game.jsonl").write_bytes(await download_record(people["ada"], game_id))
    assert verify(tmp_path / "game.jsonl").sound
