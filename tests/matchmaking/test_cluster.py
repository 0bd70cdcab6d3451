"""The scripts reach keys that they don't declare, which a Cluster allows only within one slot."""

import pytest

from brewhouse.internal.v1.matchmaking_pb2 import ErasePlayerDataRequest
from brewhouse.v1.block_pb2 import BlockPlayerRequest
from brewhouse.v1.history_pb2 import ListPlayerGamesRequest
from brewhouse.v1.table_pb2 import CreateTableRequest, InviteToTableRequest, JoinTableRequest
from brewhouse_server.store import Store
from tests.matchmaking.harness import deliver, ended, finish_rebuilds, matched, sent_news
from tests.support.redis_servers import RedisCluster


@pytest.fixture
async def store(tmp_path):
    with RedisCluster(tmp_path) as cluster:
        async with Store(cluster.settings) as store:
            yield store


@pytest.mark.slow
async def test_every_script_runs_on_a_cluster(matchmaking, players):
    ada, bo = players[:2]
    ticket = await ada.queue()
    await bo.queue()
    assert await matched(ada, ticket)

    table = (await ada.ask(CreateTableRequest())).table
    await ada.ask(InviteToTableRequest(table_id=table.id, player_id=bo.id))
    assert len(await sent_news(matchmaking.store)) == 1
    assert len((await bo.ask(JoinTableRequest(invite_code=table.invite_code))).table.seats) == 2

    await ada.add_friend(bo)
    await bo.add_friend(ada)
    challenge = await ada.challenge(bo)
    assert await bo.invitations() == {challenge.id: ada.id}
    await bo.ask(ErasePlayerDataRequest(player_id=players[2].id))
    await ada.ask(BlockPlayerRequest(player_id=bo.id))

    games = [ended(bo.id, ada.id), ended(ada.id, bo.id)]
    await deliver(matchmaking, *games)
    await matchmaking.ratings.void(games[0].game.game_id)
    await finish_rebuilds(matchmaking)
    assert (await ada.ask(ListPlayerGamesRequest())).games[0].rating_changes[0].after == 1566
