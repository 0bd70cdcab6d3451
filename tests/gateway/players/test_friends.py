from contextlib import aclosing

from brewhouse.ids import new_id
from brewhouse.v1.player_pb2 import ROLE_ADMIN
from tests.gateway.wire import refused


async def test_only_friends_see_who_is_online(cast):
    ada, bo, cy = [await cast.player() for _ in range(3)]
    for one, other in ((ada, bo), (bo, ada), (cy, bo)):
        await one.friend.add_friend(player_id=other.player_id)
    async with aclosing(bo.notice.watch_notices()) as stream:
        await anext(stream)
        assert (await ada.friend.list_friends()).friends[0].online
        assert not (await bo.friend.list_friends()).friends[0].online
        assert not (await cy.friend.list_friends(friendship="FRIENDSHIP_SENT")).friends[0].online


async def test_nothing_is_offered_to_somebody_who_cannot_answer(cast):
    ada, gone, banned = await cast.player(role=ROLE_ADMIN), await cast.player(), await cast.player()
    await gone.player.delete_account()
    await ada.admin.ban_player(player_id=banned.player_id, reason="Rude")
    for offer in (ada.friend.add_friend, ada.table.challenge_player):
        for player_id in (new_id(), "{x}:*", gone.player_id):
            with refused("PLAYER_NOT_FOUND"):
                await offer(player_id=player_id)
        with refused("PLAYER_GONE"):
            await offer(player_id=banned.player_id)
