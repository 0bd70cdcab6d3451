import pytest

from brewhouse.client import CallError
from brewhouse.v1.game_setup_pb2 import BOT_LEVEL_RANDOM
from tests.support.stacks import log_events
from tests.support.waiting import wait_until


async def test_each_call_about_a_game_is_logged_with_its_id_in_every_service(stack, new_guest):
    ada = await new_guest(grpc=True)
    game_id = (await ada.table.create_bot_game(opponents=[BOT_LEVEL_RANDOM])).game_id
    with pytest.raises(CallError):
        await ada.game.get_game(game_id="not an id")
    async with ada.play(game_id) as session:
        await session.wait_until(lambda: bool(session.entries))
        await session.resign()

    def calls_logged(service):
        calls = (line for line in log_events(service) if line["event"] == "call")
        return {line["method"].split("/")[-1] for line in calls if line.get("game_id") == game_id}

    played = {"GetGame", "GetReceipt", "JoinGame", "Play", "ResignGame"}
    [gateway], [engine], [matchmaking] = stack.gateways, stack.engines, stack.matchmakers
    await wait_until(lambda: calls_logged(gateway) == played)
    await wait_until(lambda: calls_logged(engine) == played | {"CreateGame"})
    await wait_until(lambda: calls_logged(matchmaking) == {"CreateBotGame"})
    assert "not an id" not in stack.logs()
