import pytest

from brewhouse.ids import new_id
from brewhouse.internal.v1.matchmaking_pb2 import ErasePlayerDataRequest, WithdrawPlayerRequest
from brewhouse.v1 import friend_pb2 as api
from brewhouse.v1.block_pb2 import BlockPlayerRequest
from brewhouse.v1.friend_pb2 import FRIENDSHIP_FRIENDS, FRIENDSHIP_RECEIVED, FRIENDSHIP_SENT
from brewhouse.v1.table_pb2 import CreateTableRequest, InviteToTableRequest, LeaveTableRequest
from brewhouse_matchmaking import keys
from brewhouse_server.reasons import ApiError
from tests.matchmaking.harness import Player, refused, take_news


async def standing(*pair):
    """How each of two players stands with the other."""
    return [
        (await one.ask(api.GetFriendshipRequest(player_id=other.id))).friendship
        for one, other in (pair, pair[::-1])
    ]


async def befriend(one, other):
    await one.add_friend(other)
    await other.add_friend(one)


async def fill(store, player, friendship, count):
    others = [new_id() for _ in range(count)]
    members = (word for other in others for word in (0, other))
    await store.call("ZADD", keys.friends(player.id, friendship), *members)
    return sorted(others)


async def test_two_players_are_friends_once_each_has_asked_and_each_is_told_once(store, players):
    ada, bo = players[:2]
    assert [await ada.add_friend(bo) for _ in range(2)] == [FRIENDSHIP_SENT] * 2
    assert await standing(ada, bo) == [FRIENDSHIP_SENT, FRIENDSHIP_RECEIVED]
    assert [await bo.add_friend(ada) for _ in range(2)] == [FRIENDSHIP_FRIENDS] * 2
    assert await standing(ada, bo) == [FRIENDSHIP_FRIENDS] * 2
    assert await take_news(store) == [(bo.id, "friend_request"), (ada.id, "friend_added")]


@pytest.mark.parametrize("request_type", [api.RemoveFriendRequest, BlockPlayerRequest])
async def test_a_removal_or_a_block_ends_a_friendship_or_a_request_without_a_word(
    store, players, request_type
):
    ada, bo, cy, di = players[:4]
    await befriend(ada, bo)
    await ada.add_friend(cy)
    await di.add_friend(ada)
    await take_news(store)
    for other in (bo, cy, di):
        await ada.ask(request_type(player_id=other.id))
        assert await standing(ada, other) == [api.FRIENDSHIP_UNSPECIFIED] * 2
    assert await take_news(store) == []


async def test_no_offer_goes_to_oneself_or_to_a_player_who_is_gone(players):
    ada, bo, cy = players[:3]
    await bo.ask(ErasePlayerDataRequest(player_id=bo.id))
    await cy.ask(WithdrawPlayerRequest(player_id=cy.id))
    for offer in (ada.add_friend, ada.challenge):
        for other, reason in ((ada, "BAD_REQUEST"), (bo, "PLAYER_GONE"), (cy, "PLAYER_GONE")):
            with refused(reason):
                await offer(other)


async def test_a_player_chooses_who_may_invite_them(players):
    ada, friend, stranger, latecomer = players[:4]
    await befriend(ada, friend)
    table = (await stranger.ask(CreateTableRequest())).table
    await ada.ask(api.SetInvitePolicyRequest(policy=api.INVITE_POLICY_FRIENDS))
    await friend.challenge(ada)
    await stranger.add_friend(ada)
    with refused("OFFER_UNWANTED"):
        await stranger.ask(InviteToTableRequest(table_id=table.id, player_id=ada.id))

    await ada.ask(api.SetInvitePolicyRequest(policy=api.INVITE_POLICY_NOBODY))
    for offer in (friend.challenge, latecomer.add_friend):
        with refused("OFFER_UNWANTED"):
            await offer(ada)
    with refused("BAD_REQUEST"):
        await ada.ask(api.SetInvitePolicyRequest())
    assert (await ada.ask(api.GetInvitePolicyRequest())).policy == api.INVITE_POLICY_NOBODY


async def test_a_flood_of_strangers_shuts_no_friend_out_and_lasts_an_hour(matchmaking, players):
    ada, friend = players[:2]
    await befriend(ada, friend)
    for _ in range(50):
        await Player(matchmaking).add_friend(ada)
    with refused("TOO_MANY_OFFERS"):
        await players[2].add_friend(ada)
    await friend.challenge(ada)
    assert 3000 < await matchmaking.store.call("TTL", keys.offers_to(ada.id)) <= 3600


async def test_a_blocked_player_gets_the_same_replies_and_nothing_of_theirs_arrives(store, players):
    ada, blocked, other = players[:3]
    await ada.ask(BlockPlayerRequest(player_id=blocked.id))

    async def replies(player):
        seen = [await player.add_friend(ada), await player.ask(api.ListFriendsRequest())]
        for _ in range(11):
            try:
                table = await player.challenge(ada)
                left = await player.ask(LeaveTableRequest(table_id=table.id))
                seen.append((table.state, table.version, left))
            except ApiError as error:
                seen.append((error.reason, error.message))
        return seen

    unheard = await replies(blocked)
    assert await take_news(store) == []
    assert not (await ada.ask(api.ListFriendsRequest(friendship=FRIENDSHIP_RECEIVED))).friends
    assert unheard == await replies(other)
    assert unheard[-1][0] == "TOO_MANY_OFFERS"


async def test_a_full_list_takes_no_more_friends_but_makes_room_for_a_request(store, players):
    ada, bo = players[:2]
    for friendship in (FRIENDSHIP_FRIENDS, FRIENDSHIP_RECEIVED):
        await fill(store, ada, friendship, 1000)
    await bo.add_friend(ada)
    with refused("TOO_MANY_FRIENDS"):
        await ada.add_friend(bo)

    assert await standing(ada, bo) == [FRIENDSHIP_RECEIVED, FRIENDSHIP_SENT]
    requests = await ada.ask(api.ListFriendsRequest(friendship=FRIENDSHIP_RECEIVED))
    assert requests.total_size == 1000
    await ada.ask(ErasePlayerDataRequest(player_id=ada.id))
    assert (await ada.ask(api.ListFriendsRequest())).total_size == 0


async def test_a_page_of_a_thousand_friends_reads_no_more_than_one_of_a_few(
    store, players, monkeypatch
):
    few, many = players[:2]
    await fill(store, few, FRIENDSHIP_FRIENDS, 21)
    friends = await fill(store, many, FRIENDSHIP_FRIENDS, 1000)
    call, reads = store.call, []

    async def counted(*command):
        reply = await call(*command)
        reads.append((command[0], len(reply) if isinstance(reply, list) else 1))
        return reply

    async def cost(player, token=""):
        reads.clear()
        page = await player.ask(api.ListFriendsRequest(page_size=10, page_token=token))
        return page, sorted(reads)

    monkeypatch.setattr(store, "call", counted)
    _, least = await cost(few)
    first, first_cost = await cost(many)
    second, second_cost = await cost(many, first.next_page_token)
    assert least == first_cost == second_cost == [("ZCARD", 1), ("ZRANGE", 11)]
    assert [each.player_id for each in (*first.friends, *second.friends)] == friends[:20]
