import base64

import pytest

from brewhouse.client import CallError
from brewhouse.record import download_record
from brewhouse_engine.storage import keys
from brewhouse_server.store import Store
from tests.support.stacks import scrape


def spellings(secret):
    encoded = (base64.b64encode(secret), base64.urlsafe_b64encode(secret))
    return [secret.hex(), repr(secret)[2:-1], *(one.decode().rstrip("=") for one in encoded)]


async def test_no_seed_or_token_is_in_an_error_a_log_line_or_a_metric(stack, new_guest):
    client = await new_guest("Ada", retry_seconds=0)
    game_id = (await client.game.create_sandbox_game()).game.id
    async with client.play(game_id) as session:
        for _ in range(10):
            await session.act(await session.next_turn(), 0)
    async with Store(stack.redis_settings) as store:
        seed = await store.call("GET", keys.partition_of(game_id).seed(game_id))

    said = []
    for refused in (
        client.game.submit_action(game_id=game_id, expected_version=1, action_index=0),
        client.game.get_game(game_id=game_id, at_version=9999),
        client.game.list_entries(game_id=game_id, page_token="x"),
        download_record(client, game_id),
    ):
        with pytest.raises(CallError) as error:
            await refused
        said.append(f"{error.value} {vars(error.value)}")
    said += [stack.logs(), *map(scrape, stack.services)]

    assert game_id in stack.logs()
    tokens = [client.credential.access_token, client.credential.refresh_token]
    for secret in (*spellings(seed), *tokens):
        assert not any(secret in text for text in said)
    assert (await client.game.resign_game(game_id=game_id)).game.result.seed == seed
