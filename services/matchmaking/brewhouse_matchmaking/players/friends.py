"""Friendships, and the requests that lead to them. Each stands in both players' lists."""

import asyncio

from brewhouse.v1.friend_pb2 import (
    FRIENDSHIP_FRIENDS,
    FRIENDSHIP_RECEIVED,
    FRIENDSHIP_SENT,
    FRIENDSHIP_UNSPECIFIED,
    Friend,
    Friendship,
    ListFriendsResponse,
)
from brewhouse_matchmaking import keys, metrics, notices
from brewhouse_matchmaking.players.blocks import is_kept_from
from brewhouse_matchmaking.players.offers import Offers
from brewhouse_matchmaking.reasons import OfferReason
from brewhouse_server.clock import Clock
from brewhouse_server.rpc.pages import page_position, page_token
from brewhouse_server.store import Store
from brewhouse_server.store.transaction import Transaction, transact

MOST_IN_A_LIST = 1000

_LISTS = (FRIENDSHIP_FRIENDS, FRIENDSHIP_SENT, FRIENDSHIP_RECEIVED)


class Friends:
    def __init__(self, store: Store, clock: Clock, offers: Offers) -> None:
        self._store = store
        self._clock = clock
        self._offers = offers

    async def between(self, player_id: str, other_id: str) -> Friendship.ValueType:
        return await _between(Transaction(self._store), player_id, other_id)

    async def add(self, player_id: str, other_id: str) -> Friendship.ValueType:
        """Across a block, a request looks sent and never arrives."""

        async def decide(transaction: Transaction) -> Friendship.ValueType:
            mine, theirs, blocked = await asyncio.gather(
                _between(transaction, player_id, other_id),
                _between(transaction, other_id, player_id),
                is_kept_from(transaction, player_id, [other_id]),
            )
            if mine == FRIENDSHIP_FRIENDS:
                return mine
            news = {"from_player_id": player_id}
            if theirs == FRIENDSHIP_SENT and not blocked:
                _remove(transaction, player_id, other_id)
                await _insert(transaction, player_id, FRIENDSHIP_FRIENDS, other_id)
                await _insert(transaction, other_id, FRIENDSHIP_FRIENDS, player_id)
                notices.tell(transaction, other_id, self._clock(), friend_added=news)
                transaction.on_commit(metrics.FRIENDSHIPS.inc)
                return FRIENDSHIP_FRIENDS
            if mine != FRIENDSHIP_SENT:
                await self._offers.admit(transaction, player_id, other_id, of_friendship=True)
                await _insert(transaction, player_id, FRIENDSHIP_SENT, other_id)
                if not blocked:
                    # A full list makes room, or strangers could shut everyone else out.
                    received = keys.friends(other_id, FRIENDSHIP_RECEIVED)
                    transaction.write("ZREMRANGEBYRANK", received, MOST_IN_A_LIST - 1, -1)
                    transaction.write("ZADD", received, 0, player_id)
                    notices.tell(transaction, other_id, self._clock(), friend_request=news)
            return FRIENDSHIP_SENT

        return await transact(self._store, decide)

    async def remove(self, player_id: str, *other_ids: str) -> None:
        transaction = Transaction(self._store)
        transaction.allow_when_full()
        for other_id in other_ids:
            _remove(transaction, player_id, other_id)
        await transaction.commit()

    async def page(
        self, player_id: str, friendship: Friendship.ValueType, token: str, size: int
    ) -> ListFriendsResponse:
        key = keys.friends(player_id, friendship)
        after = page_position(key, token) or ""
        found, count = await asyncio.gather(
            self._store.call("ZRANGE", key, f"({after}", "+", "BYLEX", "LIMIT", 0, size + 1),
            self._store.call("ZCARD", key),
        )
        friends = [Friend(player_id=each.decode()) for each in found[:size]]
        token = page_token(key, friends[-1].player_id) if len(found) > size else ""
        return ListFriendsResponse(friends=friends, next_page_token=token, total_size=count)

    async def all(self, player_id: str, friendship: Friendship.ValueType) -> list[str]:
        found = await self._store.call("ZRANGE", keys.friends(player_id, friendship), 0, -1)
        return [each.decode() for each in found]

    async def erase(self, player_id: str) -> None:
        for friendship in _LISTS:
            await self.remove(player_id, *await self.all(player_id, friendship))


async def _between(transaction: Transaction, player_id: str, other_id: str) -> Friendship.ValueType:
    reads = (transaction.read("ZSCORE", keys.friends(player_id, one), other_id) for one in _LISTS)
    scores = await asyncio.gather(*reads)
    listed = (one for one, score in zip(_LISTS, scores, strict=True) if score is not None)
    return next(listed, FRIENDSHIP_UNSPECIFIED)


async def _insert(
    transaction: Transaction, player_id: str, friendship: Friendship.ValueType, other_id: str
) -> None:
    key = keys.friends(player_id, friendship)
    if await transaction.read("ZCARD", key) >= MOST_IN_A_LIST:
        raise OfferReason.TOO_MANY_FRIENDS.error(
            f"A player can have at most {MOST_IN_A_LIST:,} friends, and as many requests waiting."
        )
    transaction.write("ZADD", key, 0, other_id)


def _remove(transaction: Transaction, player_id: str, other_id: str) -> None:
    for friendship in _LISTS:
        transaction.write("ZREM", keys.friends(player_id, friendship), other_id)
        transaction.write("ZREM", keys.friends(other_id, friendship), player_id)
