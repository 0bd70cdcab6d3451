import asyncio

import pytest

from brewhouse.ids import new_id
from brewhouse.v1 import block_pb2, table_pb2
from brewhouse_matchmaking.engine_client import EngineClient
from brewhouse_server.reasons import ApiError, CommonReason
from tests.matchmaking.harness import Player


async def accepted(calls):
    outcomes = await asyncio.gather(*calls, return_exceptions=True)
    assert all(isinstance(each, ApiError) for each in outcomes if isinstance(each, Exception))
    return sum(not isinstance(each, ApiError) for each in outcomes)


@pytest.fixture
def three_games_each(monkeypatch):
    """The shared engine has no limits, so this counts its games as a limited one would."""
    seated, create, check = [], EngineClient.create_game, EngineClient.checked_settings

    async def create_game(self, game):
        await create(self, game)
        seated.extend(occupant.player_id for occupant in game.occupants)

    async def checked_settings(self, settings, player_id):
        if seated.count(player_id) >= 3:
            raise CommonReason.OVERLOADED.error("Too many games.")
        return await check(self, settings, player_id)

    monkeypatch.setattr(EngineClient, "create_game", create_game)
    monkeypatch.setattr(EngineClient, "checked_settings", checked_settings)


async def test_blocks(players, monkeypatch):
    monkeypatch.setattr("brewhouse_matchmaking.players.blocks.MOST_BLOCKS", 30)
    requests = [block_pb2.BlockPlayerRequest(player_id=new_id()) for _ in range(60)]
    assert await accepted(map(players[0].ask, requests)) == 30


async def test_open_tables(players):
    assert await accepted(players[0].ask(table_pb2.CreateTableRequest()) for _ in range(20)) == 10


async def test_unfinished_games_from_tables_that_start_when_full(
    matchmaking, players, three_games_each
):
    joins = []
    for _ in range(8):
        request = table_pb2.CreateTableRequest(seat_count=2, start_when_full=True)
        table = (await Player(matchmaking).ask(request)).table
        joins.append(table_pb2.JoinTableRequest(table_id=table.id))
    assert await accepted(map(players[0].ask, joins)) == 3


async def test_unfinished_games_from_the_queue(players, three_games_each):
    assert await accepted(players[0].queue(2, bot_fill={}) for _ in range(12)) < 12


async def test_offers_from_one_player_and_from_all_strangers(matchmaking, players, monkeypatch):
    monkeypatch.setattr("brewhouse_matchmaking.players.offers.MOST_FROM_ONE", 3)
    monkeypatch.setattr("brewhouse_matchmaking.players.offers.MOST_FROM_STRANGERS", 8)
    ada, bo = players[:2]
    assert await accepted(bo.challenge(ada) for _ in range(8)) == 3
    assert await accepted(Player(matchmaking).add_friend(ada) for _ in range(20)) == 5
