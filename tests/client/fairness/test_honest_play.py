"""Pledging on a real stack."""

import asyncio

import pytest

from brewhouse.record import Chance, download_record, verify
from brewhouse.v1.game_setup_pb2 import GameSettings

LIVE = {"private": True, "time_control": {"live": {"bank_seconds": 600}}}
SLOW = {"private": True, "time_control": {"correspondence": {"days_per_turn": 1}}}


async def seated(host, *others, settings=LIVE):
    count = 1 + len(others)
    made = await host.table.create_table(seat_count=count, settings=settings, start_when_full=True)
    for other in others:
        table = (await other.table.join_table(invite_code=made.table.invite_code)).table
    return table.game_id


async def dealt(session):
    await session.wait_until(lambda: session.game.HasField("board"))


async def chance_for(client, session):
    await session.wait_until(lambda: session.game.HasField("result"))
    await session.keep_receipt()
    record, keys = await download_record(client, session.game.id), await client.kept_keys()
    return verify(record, keys=keys, receipts=session.proof.receipts).chance


async def test_every_seat_gets_proof_whether_they_arrive_together_or_last(new_guest):
    players = ada, bo, cy = [await new_guest(grpc=grpc) for grpc in (False, True, False)]
    game_id = await seated(*players)
    sessions = [player.play(game_id) for player in players]
    await asyncio.gather(*(session.__aenter__() for session in sessions[:2]))
    async with sessions[2]:
        await asyncio.gather(*map(dealt, sessions))
        pledged = {seat.player_id: seat.pledged for seat in sessions[2].game.seats}
        assert pledged == {ada.player_id: True, bo.player_id: True, cy.player_id: False}
        await sessions[0].resign()
        await sessions[1].resign()
        assert {*await asyncio.gather(*map(chance_for, players, sessions))} == {Chance.PROVEN}
    for session in sessions[:2]:
        await session.__aexit__()
        assert not session.made_elsewhere


async def test_only_the_device_that_pledged_can_join_and_another_takes_over_after(
    stack, new_guest, tmp_path
):
    ada, bo = await new_guest(proof_folder=tmp_path), await new_guest()
    game_id = await seated(ada, bo)
    async with ada.play(game_id):
        pass
    await bo.game.join_game(game_id=game_id, entropy=bytes(16))

    async with stack.client(credential=ada.credential) as phone, phone.play(game_id) as second:
        assert second.is_pledged_elsewhere
        async with (
            stack.client(credential=ada.credential, proof_folder=tmp_path) as again,
            again.play(game_id) as first,
        ):
            await dealt(second)
            await second.resign()
            assert await chance_for(again, first) is Chance.PROVEN
            assert await chance_for(phone, second) is Chance.UNPROVEN
    assert (first.made_elsewhere, second.made_elsewhere) == ([5], [2, 4])


@pytest.mark.parametrize("answer", [False, True])
async def test_in_a_slow_game_the_player_decides_whether_to_pledge(new_guest, answer):
    async def ask(question):
        return answer and question.topic == "pledge"

    ada = await new_guest()
    async with ada.play(await seated(ada, await new_guest(), settings=SLOW), ask=ask) as session:
        own = session.game.seats[session.game.your_seat]
    assert (own.pledged, own.joined) == (answer, not answer)


async def test_two_terminals_on_one_seat_have_one_entropy(stack, new_guest, tmp_path):
    ada, bo = await new_guest(proof_folder=tmp_path), await new_guest()
    game_id = await seated(ada, bo)
    asked, answered = asyncio.Event(), asyncio.Event()

    async def hesitate(_question):
        asked.set()
        return await answered.wait()

    async with stack.client(credential=ada.credential, proof_folder=tmp_path) as again:
        second = again.play(game_id, chosen=GameSettings(), seat_count=3, ask=hesitate)
        entering = asyncio.create_task(second.__aenter__())
        await asked.wait()
        async with ada.play(game_id) as first:
            answered.set()
            await entering
        await second.__aexit__()
    assert second.entropy == first.entropy

    await bo.game.join_game(game_id=game_id, entropy=bytes(16))
    async with ada.play(game_id) as later:
        assert not later.is_pledged_elsewhere
        await later.resign()
        assert await chance_for(ada, later) is Chance.PROVEN
