import asyncio
import random

import pytest

from brewhouse.client import Client
from brewhouse.v1.game_pb2 import Game
from tests.support.proxy import Proxy
from tests.support.rewinding import Rewinder
from tests.support.waiting import wait_until


def port_of(address):
    return int(address.rpartition(":")[2])


async def test_a_game_is_finished_through_cuts_expired_tokens_and_a_gateway_restart(start_stack):
    stack = start_stack(settings={"BREWHOUSE_ACCESS_TOKEN_SECONDS": "2"})
    restarted = asyncio.Event()

    async def play(client, proxy, game_id):
        chance, made, first_token = random.Random(proxy.port), [], client.credential.access_token
        async with client.play(game_id) as session:
            while game := await session.next_turn():
                if len(made) == 10:
                    # Nothing but the stream is open, so it is the stream that must refresh.
                    await wait_until(lambda: client.credential.access_token != first_token)
                if len(made) == 20 and not restarted.is_set():
                    restarted.set()
                    stack.gateways[0].kill()
                    stack.gateways[0].start()
                if len(made) % 8 == 3:
                    proxy.drop_reply()
                elif len(made) % 8 == 7:
                    proxy.cut()
                made.append(await session.act(game, chance.choice(game.legal_actions)))
        return session, made

    with Proxy(port_of(stack.http_url)) as http, Proxy(port_of(stack.grpc_address)) as grpc:
        async with (
            Client(http.address) as ada,
            Client(http.address, grpc_address=grpc.address) as bo,
        ):
            tickets = []
            for client in (ada, bo):
                await client.sign_in_as_guest()
                tickets.append((await client.matchmaking.create_ticket(player_counts=[2])).ticket)
            game_id = await ada.wait_for_match(tickets[0])
            outcomes = await asyncio.gather(play(ada, http, game_id), play(bo, grpc, game_id))
            log = list((await ada.game.list_entries(game_id=game_id, page_size=1000)).entries)

    assert restarted.is_set()
    assert min(http.dropped_replies, grpc.dropped_replies) >= 3
    for session, made in outcomes:
        assert session.game.board.turn.round == 4
        assert session.entries == log
        mine = [entry for entry in log if entry.content.seat == session.game.your_seat]
        assert made == [entry for entry in mine if entry.content.HasField("action")]


@pytest.mark.slow
@pytest.mark.parametrize("grpc", [False, True], ids=["http", "grpc"])
async def test_a_session_starts_again_when_the_server_goes_back_to_before_it_joined(
    start_stack, tmp_path, grpc
):
    server = Rewinder(start_stack, tmp_path)
    async with server.stack.client(grpc=grpc, retry_seconds=170) as ada:
        await ada.sign_in_as_guest()
        game_id = (await ada.game.create_sandbox_game()).game.id
        await server.take_copy()
        async with ada.play(game_id) as session:
            for _ in range(20):
                await session.act(await session.next_turn(), 0)
            await server.go_back()
            while game := await session.next_turn():
                await session.act(game, len(game.legal_actions) - 1)
        log = (await ada.game.list_entries(game_id=game_id, page_size=1000)).entries
    assert session.restarts == 1
    assert session.entries == list(log)
    assert session.game.board.turn.round == 4
    joining, _ = session.receipts
    assert joining.hash == log[joining.version - 1].hash


@pytest.mark.parametrize("grpc", [False, True], ids=["http", "grpc"])
async def test_a_session_names_the_hash_of_the_view_that_it_chose_from(new_guest, grpc):
    ada = await new_guest(grpc=grpc)
    async with ada.play((await ada.game.create_sandbox_game()).game.id) as session:
        for _ in range(5):
            await session.act(await session.next_turn(), 0)
        game = await session.next_turn()
        await session.wait_until(lambda: len(session.entries) == game.version)
        assert session.game.hash == session.entries[-1].hash

        assert await session.act(Game(version=game.version, hash=bytes(32)), 0) is None
        assert await session.act(game, 0)


@pytest.mark.slow
async def test_sessions_find_that_their_connections_are_dead_and_resume(stack):
    async def play_through_a_loss(client, proxy):
        await client.sign_in_as_guest()
        game_id = (await client.game.create_sandbox_game()).game.id
        async with client.play(game_id) as session:
            game = await session.next_turn()
            # These leave more idle connections than a call has attempts.
            await asyncio.gather(*(client.game.get_game(game_id=game_id) for _ in range(8)))
            proxy.lose_connections()
            entry = await session.act(game, 0)
            await wait_until(lambda: entry in session.entries, "the stream to resume")

    with Proxy(port_of(stack.http_url)) as http, Proxy(port_of(stack.grpc_address)) as grpc:
        async with (
            Client(http.address, timeout_seconds=5, retry_seconds=15) as ada,
            Client(http.address, grpc_address=grpc.address) as bo,
        ):
            await asyncio.gather(play_through_a_loss(ada, http), play_through_a_loss(bo, grpc))
