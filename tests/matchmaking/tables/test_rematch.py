import asyncio

import pytest

from brewhouse.internal.v1.engine_pb2 import RuleOnGameRequest, RuleOnGameResponse
from brewhouse.internal.v1.matchmaking_pb2 import ErasePlayerDataRequest, WithdrawPlayerRequest
from brewhouse.v1 import table_pb2 as api
from tests.matchmaking.harness import refused, sent_news, take_news


@pytest.fixture
def end_game(engines):
    return lambda game_id: engines.ask(
        RuleOnGameRequest(game_id=game_id, call_off={}), RuleOnGameResponse
    )


@pytest.fixture
async def game_id(players, open_table, end_game):
    """A game of the first two players that is over."""
    table = await open_table(guests=1, ruleset="tabletop", rated=True)
    game_id = (await players[0].ask(api.StartTableRequest(table_id=table.id))).table.game_id
    await end_game(game_id)
    return game_id


async def rematch(player, game_id):
    return (await player.ask(api.RematchRequest(game_id=game_id))).table


async def test_one_call_each_gives_a_new_game_like_the_last(matchmaking, players, game_id):
    ada, bo = players[:2]
    offered = await rematch(ada, game_id)
    assert await rematch(ada, game_id) == offered
    assert [seat.awaited for seat in offered.seats] == [False, True]
    (news,) = await sent_news(matchmaking.store)
    assert (news.player_id, news.rematch_offer.game_id) == (bo.id, game_id)

    accepted = await rematch(bo, game_id)
    old, new = [await matchmaking.engine.game(game, "") for game in (game_id, accepted.game_id)]
    assert new.id != old.id
    assert new.settings == old.settings
    assert [seat.player_id for seat in new.seats] == [ada.id, bo.id]


async def test_two_offers_at_once_are_an_agreement(players, game_id):
    await asyncio.gather(*(rematch(player, game_id) for player in players[:2]))
    games = {(await rematch(player, game_id)).game_id for player in players[:2]}
    assert len(games) == 1
    assert all(games)


async def test_a_declined_offer_cannot_be_pressed_but_the_decliner_may_relent(
    matchmaking, players, game_id
):
    ada, bo = players[:2]
    table = await rematch(ada, game_id)
    await bo.ask(api.LeaveTableRequest(table_id=table.id))
    assert (await rematch(ada, game_id)).state == api.TABLE_STATE_CLOSED
    told = [(bo.id, "rematch_offer"), (ada.id, "invitation_declined")]
    assert await take_news(matchmaking.store) == told

    assert not (await rematch(bo, game_id)).game_id
    assert (await ada.ask(api.JoinTableRequest(table_id=table.id))).table.game_id


async def test_nobody_else_gets_a_seat_and_nobody_is_started_against_their_will(players, game_id):
    table = await rematch(players[0], game_id)
    with refused("NO_REMATCH"):
        await rematch(players[2], game_id)
    with refused("NOT_WELCOME"):
        await players[2].ask(api.JoinTableRequest(table_id=table.id))
    with refused("TABLE_IS_REMATCH"):
        await players[0].ask(api.StartTableRequest(table_id=table.id))


async def test_bots_accept_at_once_when_the_game_is_over(players, end_game):
    game_id = (await players[0].ask(api.CreateBotGameRequest())).game_id
    with refused("NO_REMATCH"):
        await rematch(players[0], game_id)
    await end_game(game_id)
    assert (await rematch(players[0], game_id)).game_id not in ("", game_id)


@pytest.mark.parametrize("blocker", [0, 1])
async def test_a_rematch_across_a_block_is_neither_offered_nor_played(
    matchmaking, players, game_id, blocker
):
    await matchmaking.blocks.add(players[blocker].id, players[1 - blocker].id)
    table = await rematch(players[0], game_id)

    assert await sent_news(matchmaking.store) == []
    with refused("NOT_WELCOME"):
        await rematch(players[1], game_id)
    with refused("NOT_WELCOME"):
        await players[1].ask(api.JoinTableRequest(table_id=table.id))


@pytest.mark.parametrize("request_type", [ErasePlayerDataRequest, WithdrawPlayerRequest])
async def test_a_rematch_with_a_deleted_or_banned_player_is_refused(players, game_id, request_type):
    await players[1].ask(request_type(player_id=players[1].id))

    with refused("NO_REMATCH"):
        await rematch(players[0], game_id)


async def test_an_offer_is_listed_until_it_is_withdrawn_and_cannot_be_made_without_end(
    store, players, game_id
):
    ada, bo = players[:2]
    for _ in range(11):
        table = await rematch(ada, game_id)
        assert await bo.invitations() == {table.id: ada.id}
        await ada.ask(api.LeaveTableRequest(table_id=table.id))
        assert await take_news(store) == [(bo.id, "rematch_offer"), (bo.id, "invitation_withdrawn")]
        assert await bo.invitations() == {}
    with refused("TOO_MANY_OFFERS"):
        await rematch(ada, game_id)


async def test_an_offer_to_a_player_who_then_deletes_their_account_closes(store, players, game_id):
    ada, bo = players[:2]
    table = await rematch(ada, game_id)
    await bo.ask(ErasePlayerDataRequest(player_id=bo.id))

    assert (await take_news(store))[1:] == [(ada.id, "invitation_declined")]
    closed = await ada.ask(api.GetTableRequest(table_id=table.id))
    assert closed.table.state == api.TABLE_STATE_CLOSED
