import pytest

from brewhouse.internal.v1 import matchmaking_pb2 as api
from brewhouse.v1 import friend_pb2
from brewhouse.v1.history_pb2 import ListFinishedGamesRequest
from brewhouse.v1.matchmaking_pb2 import TICKET_STATE_CANCELLED
from brewhouse.v1.rating_pb2 import ListLeaderboardRequest
from brewhouse.v1.table_pb2 import CreateTableRequest, ListTablesRequest
from brewhouse_matchmaking import keys
from tests.matchmaking.harness import deliver, ended, finish_rebuilds


@pytest.fixture
async def regular(matchmaking, players):
    """A player with a rating, a private game, a block, a ticket and a table."""
    ada, bo, cy = players[:3]
    await deliver(matchmaking, ended(ada.id, bo.id), ended(ada.id, bo.id, private=True))
    await matchmaking.blocks.add(ada.id, cy.id)
    await ada.queue()
    await ada.ask(CreateTableRequest())
    return ada


async def export(player, token=""):
    return await player.ask(api.ExportPlayerDataRequest(player_id=player.id, page_token=token))


async def test_an_export_holds_everything_over_its_pages(regular, players, monkeypatch):
    monkeypatch.setattr("brewhouse_matchmaking.players.player_data._GAMES_PER_PAGE", 1)
    first = await export(regular)
    second = await export(regular, first.next_page_token)

    assert first.rating.game_count == 2
    assert first.blocked_player_ids == [players[2].id]
    assert first.ticket.player_counts == [2]
    assert first.tables[0].host_player_id == regular.id
    assert [game.settings.private for game in (*first.games, *second.games)] == [True, False]
    assert not second.next_page_token


async def test_a_withdrawn_player_leaves_the_queue_and_tables_and_keeps_the_rest(regular):
    await regular.ask(api.WithdrawPlayerRequest(player_id=regular.id))
    data = await export(regular)
    assert data.ticket.state == TICKET_STATE_CANCELLED
    assert not (await regular.ask(ListTablesRequest())).tables
    assert len(data.games) == 2


async def test_an_erased_player_stays_gone_and_their_opponents_keep_their_ratings(
    matchmaking, regular, players, redis_server
):
    bo = players[1]
    for _ in range(2):
        await regular.ask(api.ErasePlayerDataRequest(player_id=regular.id))
    await deliver(matchmaking, ended(bo.id, regular.id))
    before = await matchmaking.ratings.of([bo.id])

    for _ in ("as it is", "rebuilt"):
        board = await bo.ask(ListLeaderboardRequest(include_provisional=True))
        assert [row.rating for row in board.rows] == before
        assert (await export(regular)).rating.game_count == 0
        games = (await bo.ask(ListFinishedGamesRequest())).games
        assert {change.player_id for game in games for change in game.rating_changes} == {bo.id}
        # The feed still files their games under the bare id, for whoever follows just those.
        assert all(":changes:" in key for key in redis_server.client.keys(f"*{regular.id}*"))
        await matchmaking.store.call("INCR", keys.WANTED_GENERATION)
        await finish_rebuilds(matchmaking)


async def test_a_banned_player_is_on_no_leaderboard_until_the_ban_is_lifted(
    matchmaking, regular, players
):
    bo = players[1]

    async def ranked():
        board = await bo.ask(ListLeaderboardRequest(include_provisional=True))
        return [(row.rank, row.rating.player_id, row.rating.game_count) for row in board.rows]

    await regular.ask(api.WithdrawPlayerRequest(player_id=regular.id))
    assert await ranked() == [(1, bo.id, 2)]
    await deliver(matchmaking, ended(regular.id, bo.id))
    await matchmaking.store.call("INCR", keys.WANTED_GENERATION)
    await finish_rebuilds(matchmaking)
    assert await ranked() == [(1, bo.id, 3)]

    for player in (regular, players[2]):
        await player.ask(api.ReadmitPlayerRequest(player_id=player.id))
    assert await ranked() == [(1, regular.id, 3), (2, bo.id, 3)]

    for request in (
        api.WithdrawPlayerRequest,
        api.ErasePlayerDataRequest,
        api.ReadmitPlayerRequest,
    ):
        await regular.ask(request(player_id=regular.id))
    assert await ranked() == [(1, bo.id, 3)]
    assert not await matchmaking.store.call("EXISTS", keys.BANNED)


async def test_friends_offers_and_both_tickets_are_exported_and_erased(players, redis_server):
    ada, bo, cy, di = players[:4]
    for one, other in ((ada, bo), (bo, ada), (ada, cy), (di, ada)):
        await one.add_friend(other)
    await ada.ask(friend_pb2.SetInvitePolicyRequest(policy=friend_pb2.INVITE_POLICY_FRIENDS))
    challenge = await bo.challenge(ada)
    slow = await ada.queue(settings={"time_control": {"correspondence": {"days_per_turn": 2}}})
    live = await ada.queue()

    data = await export(ada)
    assert (data.friend_ids, data.friend_requests_sent) == ([bo.id], [cy.id])
    assert data.friend_requests_received == [di.id]
    assert data.invite_policy == friend_pb2.INVITE_POLICY_FRIENDS
    assert [each.table_id for each in data.invitations] == [challenge.id]
    assert (data.ticket.id, data.other_ticket.id) == (live.id, slow.id)

    await ada.ask(api.ErasePlayerDataRequest(player_id=ada.id))
    redis = redis_server.client
    assert redis.keys(f"*{ada.id}*") == redis.keys("*:friends:*") == redis.keys("*:pool:*") == []
    assert not redis.exists(keys.INVITE_POLICIES)
    assert not (await export(bo)).tables
