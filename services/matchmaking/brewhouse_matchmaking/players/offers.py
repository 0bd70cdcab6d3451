"""Who may put an invitation, a challenge or a friend request before a player, and how often."""

import asyncio
import math

from brewhouse.v1.friend_pb2 import (
    FRIENDSHIP_FRIENDS,
    INVITE_POLICY_ANYONE,
    INVITE_POLICY_FRIENDS,
    InvitePolicy,
)
from brewhouse_matchmaking import keys
from brewhouse_matchmaking.absentees import absent_among
from brewhouse_matchmaking.players.blocks import is_kept_from
from brewhouse_matchmaking.reasons import OfferReason
from brewhouse_matchmaking.timing import MINUTE_MS
from brewhouse_server.reasons import CommonReason
from brewhouse_server.store import Store
from brewhouse_server.store.transaction import Transaction

MOST_FROM_ONE = 10
MOST_FROM_STRANGERS = 50
"""From all who are not friends together, since a new guest costs nothing."""

_COUNTED_MS = 60 * MINUTE_MS
_STRANGERS = "strangers"


class Offers:
    """A block changes no answer here, so that none gives it away."""

    def __init__(self, store: Store, *, limited: bool) -> None:
        self._store = store
        self._limited = limited

    async def policy_of(self, player_id: str) -> InvitePolicy.ValueType:
        stored = await self._store.call("HGET", keys.INVITE_POLICIES, player_id)
        return InvitePolicy.ValueType(int(stored or INVITE_POLICY_ANYONE))

    async def set_policy(self, player_id: str, policy: InvitePolicy.ValueType) -> None:
        if not policy:
            raise CommonReason.BAD_REQUEST.error("`policy` must be anyone, friends or nobody.")
        await self._store.call("HSET", keys.INVITE_POLICIES, player_id, policy)

    async def erase(self, player_id: str) -> None:
        await self._store.call("HDEL", keys.INVITE_POLICIES, player_id)
        await self._store.call("DEL", keys.offers_to(player_id))

    async def admit(
        self, transaction: Transaction, from_id: str, to_id: str, *, of_friendship: bool = False
    ) -> None:
        """Counts an offer, or says why it can't be made."""
        if from_id == to_id:
            raise CommonReason.BAD_REQUEST.error("Name a player other than yourself.")
        if await absent_among(self._store, [to_id]):
            raise OfferReason.PLAYER_GONE.error("That player is no longer here.")
        policy = await self.policy_of(to_id)
        if policy == INVITE_POLICY_FRIENDS:
            if not (of_friendship or await self._are_friends(from_id, to_id)):
                raise OfferReason.OFFER_UNWANTED.error(
                    "Only that player's friends can invite them."
                )
        elif policy != INVITE_POLICY_ANYONE:
            raise OfferReason.OFFER_UNWANTED.error("That player takes no invitations or requests.")
        await self.count(transaction, from_id, to_id)

    async def count(self, transaction: Transaction, from_id: str, to_id: str) -> None:
        if not self._limited:
            return
        key, limits = keys.offers_to(to_id), {from_id: MOST_FROM_ONE}
        if not await self._are_friends(from_id, to_id):
            limits[_STRANGERS] = MOST_FROM_STRANGERS
        counts = await asyncio.gather(*(transaction.read("HGET", key, each) for each in limits))
        if any(
            int(count or 0) >= most for count, most in zip(counts, limits.values(), strict=True)
        ):
            raise OfferReason.TOO_MANY_OFFERS.error(
                "That player has been asked too often lately. Try again later.",
                retry_seconds=max(1, math.ceil(await self._store.call("PTTL", key) / 1000)),
            )
        # What a block keeps from the player must not use up the share of other strangers.
        for counted in [from_id] if await is_kept_from(transaction, from_id, [to_id]) else limits:
            transaction.write("HINCRBY", key, counted, 1)
        transaction.write("PEXPIRE", key, _COUNTED_MS, "NX")

    async def _are_friends(self, one_id: str, other_id: str) -> bool:
        friends = keys.friends(one_id, FRIENDSHIP_FRIENDS)
        return await self._store.call("ZSCORE", friends, other_id) is not None
