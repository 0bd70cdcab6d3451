"""BlockService and FriendService."""

from dataclasses import dataclass

from brewhouse.v1 import block_pb2, friend_pb2
from brewhouse.v1.friend_pb2 import FRIENDSHIP_FRIENDS
from brewhouse_matchmaking.arguments import checked_player_id
from brewhouse_matchmaking.players.blocks import Blocks
from brewhouse_matchmaking.players.friends import Friends
from brewhouse_matchmaking.players.offers import Offers
from brewhouse_matchmaking.tables.lobby import Lobby
from brewhouse_server.reasons import CommonReason
from brewhouse_server.rpc.calls import Call
from brewhouse_server.rpc.pages import page_size


@dataclass(frozen=True)
class BlockHandlers:
    blocks: Blocks
    friends: Friends
    lobby: Lobby

    async def block_player(
        self, request: block_pb2.BlockPlayerRequest, call: Call
    ) -> block_pb2.BlockPlayerResponse:
        if request.player_id == call.caller.player_id:
            raise CommonReason.BAD_REQUEST.error("You can't block yourself.")
        pair = call.caller.player_id, checked_player_id(request.player_id)
        await self.blocks.add(*pair)
        await self.friends.remove(*pair)
        await self.lobby.part(*pair)
        return block_pb2.BlockPlayerResponse()

    async def unblock_player(
        self, request: block_pb2.UnblockPlayerRequest, call: Call
    ) -> block_pb2.UnblockPlayerResponse:
        await self.blocks.remove(call.caller.player_id, checked_player_id(request.player_id))
        return block_pb2.UnblockPlayerResponse()

    async def list_blocked_players(
        self, request: block_pb2.ListBlockedPlayersRequest, call: Call
    ) -> block_pb2.ListBlockedPlayersResponse:
        blocked = await self.blocks.of(call.caller.player_id)
        return block_pb2.ListBlockedPlayersResponse(player_ids=sorted(blocked))


@dataclass(frozen=True)
class FriendHandlers:
    friends: Friends
    offers: Offers

    async def add_friend(
        self, request: friend_pb2.AddFriendRequest, call: Call
    ) -> friend_pb2.AddFriendResponse:
        now = await self.friends.add(call.caller.player_id, checked_player_id(request.player_id))
        return friend_pb2.AddFriendResponse(friendship=now)

    async def remove_friend(
        self, request: friend_pb2.RemoveFriendRequest, call: Call
    ) -> friend_pb2.RemoveFriendResponse:
        await self.friends.remove(call.caller.player_id, checked_player_id(request.player_id))
        return friend_pb2.RemoveFriendResponse()

    async def get_friendship(
        self, request: friend_pb2.GetFriendshipRequest, call: Call
    ) -> friend_pb2.GetFriendshipResponse:
        other_id = checked_player_id(request.player_id)
        now = await self.friends.between(call.caller.player_id, other_id)
        return friend_pb2.GetFriendshipResponse(friendship=now)

    async def list_friends(
        self, request: friend_pb2.ListFriendsRequest, call: Call
    ) -> friend_pb2.ListFriendsResponse:
        """The gateway adds who is online."""
        return await self.friends.page(
            call.caller.player_id,
            request.friendship or FRIENDSHIP_FRIENDS,
            request.page_token,
            page_size(request.page_size, default=50, most=200),
        )

    async def get_invite_policy(
        self, _request: friend_pb2.GetInvitePolicyRequest, call: Call
    ) -> friend_pb2.GetInvitePolicyResponse:
        policy = await self.offers.policy_of(call.caller.player_id)
        return friend_pb2.GetInvitePolicyResponse(policy=policy)

    async def set_invite_policy(
        self, request: friend_pb2.SetInvitePolicyRequest, call: Call
    ) -> friend_pb2.SetInvitePolicyResponse:
        await self.offers.set_policy(call.caller.player_id, request.policy)
        return friend_pb2.SetInvitePolicyResponse()
