"""Players who look at a game only when their browser gets a push."""

import asyncio
from contextlib import AsyncExitStack, aclosing

import pytest

from brewhouse.v1.game_pb2 import PHASE_OVER
from tests.support.push_service import ALLOW_LOOPBACK, PushService
from tests.support.stacks import InspectableStack

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def stack():
    with InspectableStack(settings=ALLOW_LOOPBACK, replicas={"gateway": 2}) as stack:
        yield stack


@pytest.fixture
async def browsers(stack):
    """Each of two players' browser, by their client."""
    async with PushService() as service, AsyncExitStack() as clients:
        players = [await clients.enter_async_context(stack.client()) for _ in range(2)]
        for player in players:
            await player.sign_in_as_guest()
        yield {player: await service.subscribe(player) for player in players}


async def challenge(ada, bo, time_control):
    await ada.table.challenge_player(
        player_id=bo.player_id, settings={"time_control": time_control}
    )


async def move_while_able(player, game_id):
    game = (await player.game.get_game(game_id=game_id)).game
    while game.legal_actions:
        await player.game.submit_action(
            game_id=game_id, expected_version=game.version, action_index=0
        )
        game = (await player.game.get_game(game_id=game_id)).game
    return game


async def test_a_correspondence_game_is_played_to_its_end_on_pushes_alone(browsers):
    async def answer_pushes(player, browser):
        while True:
            match (await browser.next_push()).event["data"]:
                case {"invitation": {"tableId": table_id}}:
                    await player.table.join_table(table_id=table_id)
                case {"matchFound": {"gameId": game_id}}:
                    await player.game.join_game(game_id=game_id, entropy=bytes(16))
                case {"yourTurn": {"gameId": game_id}}:
                    await move_while_able(player, game_id)
                case {"gameOver": {"gameId": game_id}}:
                    return (await player.game.get_game(game_id=game_id)).game

    await challenge(*browsers, {"correspondence": {"days_per_turn": 3}})
    for game in await asyncio.gather(*map(answer_pushes, browsers, browsers.values())):
        assert game.phase == PHASE_OVER
        assert game.version > 50


async def test_no_turn_goes_untold_while_streams_close_and_gateways_die(stack, browsers):
    waiter, mover = browsers
    await challenge(waiter, mover, {"live": {"bank_seconds": 900}})
    [offer] = (await mover.table.list_my_invitations()).invitations
    game_id = (await mover.table.join_table(table_id=offer.table_id)).table.game_id
    for player in browsers:
        await player.game.join_game(game_id=game_id, entropy=bytes(16))
    if not (await mover.game.get_game(game_id=game_id)).game.legal_actions:
        waiter, mover = mover, waiter

    for trouble in ("no stream", "closes", "its gateway dies", "every gateway dies"):
        async with (
            stack.client(gateway=1, credential=waiter.credential) as tab,
            aclosing(tab.game.watch_game(game_id=game_id)) as stream,
        ):
            if trouble != "no stream":
                await anext(stream)
            passed = await move_while_able(mover, game_id)
            killed = {"its gateway dies": stack.gateways[1:], "every gateway dies": stack.gateways}
            for gateway in killed.get(trouble, ()):
                await asyncio.to_thread(gateway.kill)
                gateway.start()
        told = {}
        while told.get("version", 0) < passed.version:
            told = (await browsers[waiter].next_push()).event["data"].get("yourTurn", {})
        await stack.ready()
        waiter, mover = mover, waiter
