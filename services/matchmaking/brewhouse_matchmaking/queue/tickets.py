"""Tickets in Redis, from entering a pool to a final state.

A waiting ticket is either in its pool or claimed for a match. Claiming takes it out of the pool in
one script, and every other way out first checks that it is still there, so exactly one wins.
"""

import asyncio
from functools import partial

from brewhouse.ids import is_id
from brewhouse.internal.v1.matchmaking_pb2 import StoredTicket
from brewhouse.v1 import matchmaking_pb2
from brewhouse.v1.game_setup_pb2 import GameSettings
from brewhouse.v1.matchmaking_pb2 import TICKET_STATE_WAITING, Ticket, TicketState
from brewhouse_matchmaking import keys, metrics, notices
from brewhouse_matchmaking.queue.pools import pool_name
from brewhouse_matchmaking.reasons import QueueReason
from brewhouse_matchmaking.timing import READABLE_AFTERWARDS_MS
from brewhouse_server.clock import DAY_MS, Clock
from brewhouse_server.store import Store
from brewhouse_server.store.transaction import Transaction, postpone, transact

_CORRESPONDENCE_LIFE_MS = 14 * DAY_MS
_PLACE_KEPT_MS = DAY_MS
_EXPIRY_BATCH = 200


class Tickets:
    def __init__(self, store: Store, clock: Clock, *, life_ms: int) -> None:
        self._store = store
        self._clock = clock
        self._life_ms = life_ms

    async def add(self, new: StoredTicket) -> None:
        """Puts a ticket in its pool, once, in place of its player's last of that pace."""

        async def decide(transaction: Transaction) -> None:
            known, earlier, kept_place = await asyncio.gather(
                read_ticket(transaction, new.ticket.id),
                _read_recent(transaction, new.player_id),
                transaction.read("GET", keys.kept_place(new.player_id)),
            )
            if known:
                return
            transaction.write("DEL", keys.other_ticket(new.player_id))
            for old in earlier:
                if _is_slow(old.ticket.settings) == _is_slow(new.ticket.settings):
                    if await _is_in_pool(transaction, old):
                        _end(transaction, old, matchmaking_pb2.TICKET_STATE_REPLACED)
                elif old.ticket.state == TICKET_STATE_WAITING:
                    transaction.write("SET", keys.other_ticket(new.player_id), old.ticket.id)
            new.ticket.queue_time_ms = int(kept_place or new.ticket.create_time_ms)
            _write_waiting(transaction, new)
            transaction.write("DEL", keys.kept_place(new.player_id))
            transaction.write("SET", keys.latest_ticket(new.player_id), new.ticket.id)
            transaction.write("SADD", keys.POOLS, pool_name(new.ticket.settings))
            transaction.write("ZADD", keys.TICKET_DEADLINES, self._deadline(new), new.ticket.id)

        await transact(self._store, decide)

    async def exists(self, ticket_id: str) -> bool:
        return bool(await self._store.call("EXISTS", keys.ticket(ticket_id)))

    async def poll(self, player_id: str, ticket_id: str) -> Ticket:
        """The player's ticket, renewed if it is waiting."""
        return await self._renewed(await _read_own(Transaction(self._store), player_id, ticket_id))

    async def of_player(self, player_id: str) -> list[Ticket]:
        """Their latest ticket, and any of the other pace, each renewed if it is waiting."""
        recent = await _read_recent(Transaction(self._store), player_id)
        return [await self._renewed(stored) for stored in recent]

    async def cancel(self, player_id: str, ticket_id: str) -> Ticket:
        """The ticket afterwards. It is still waiting if a match had claimed it first."""

        async def decide(transaction: Transaction) -> Ticket:
            stored = await _read_own(transaction, player_id, ticket_id)
            if await _is_in_pool(transaction, stored):
                await finish(transaction, stored, matchmaking_pb2.TICKET_STATE_CANCELLED)
            return stored.ticket

        return await transact(self._store, decide)

    async def claimed_for(self, ticket_id: str) -> str | None:
        """The game that the ticket has been promised, while that is being made."""
        game_id = await self._store.call("HGET", keys.CLAIMS, ticket_id)
        return game_id.decode() if game_id else None

    async def expire_overdue(self) -> bool:
        """Returns whether there may be more to expire."""
        now = self._clock()
        overdue = await self._store.call(
            "ZRANGEBYSCORE", keys.TICKET_DEADLINES, "-inf", now, "LIMIT", 0, _EXPIRY_BATCH
        )

        async def expire(ticket_id: str, transaction: Transaction) -> None:
            transaction.allow_when_full()
            deadline, stored = await asyncio.gather(
                transaction.read("ZSCORE", keys.TICKET_DEADLINES, ticket_id),
                read_ticket(transaction, ticket_id),
            )
            if stored is None:
                transaction.write("ZREM", keys.TICKET_DEADLINES, ticket_id)
            elif deadline and float(deadline) <= now:
                await finish(transaction, stored, matchmaking_pb2.TICKET_STATE_EXPIRED)
                expired = {"ticket_id": ticket_id}
                notices.tell(transaction, stored.player_id, now, ticket_expired=expired)

        await asyncio.gather(
            *(transact(self._store, partial(expire, ticket.decode())) for ticket in overdue)
        )
        return len(overdue) == _EXPIRY_BATCH

    async def _renewed(self, stored: StoredTicket) -> Ticket:
        ticket = stored.ticket
        if ticket.state == TICKET_STATE_WAITING:
            ticket.expire_time_ms = self._deadline(stored)
            await postpone(self._store, keys.TICKET_DEADLINES, ticket.id, ticket.expire_time_ms)
        return ticket

    def _deadline(self, stored: StoredTicket) -> int:
        slow = _is_slow(stored.ticket.settings)
        return self._clock() + (_CORRESPONDENCE_LIFE_MS if slow else self._life_ms)


async def finish(
    transaction: Transaction, stored: StoredTicket, state: TicketState.ValueType
) -> None:
    """Gives a waiting ticket its final state."""
    transaction.allow_when_full()
    _end(transaction, stored, state)
    for key in _recent_keys(stored.player_id):
        if await transaction.read("GET", key) == stored.ticket.id.encode():
            transaction.write("PEXPIRE", key, READABLE_AFTERWARDS_MS)


async def give_place_back(
    transaction: Transaction, player_id: str, settings: GameSettings, queue_time_ms: int
) -> None:
    """Gives a place to the player's next ticket, which a quick client has already made."""
    for stored in await _read_recent(transaction, player_id):
        alike = _is_slow(stored.ticket.settings) == _is_slow(settings)
        if alike and await _is_in_pool(transaction, stored):
            stored.ticket.queue_time_ms = min(stored.ticket.queue_time_ms, queue_time_ms)
            _write_waiting(transaction, stored)
            return
    transaction.write("SET", keys.kept_place(player_id), queue_time_ms, "PX", _PLACE_KEPT_MS)


async def read_ticket(transaction: Transaction, ticket_id: str) -> StoredTicket | None:
    stored = await transaction.read("GET", keys.ticket(ticket_id))
    return StoredTicket.FromString(stored) if stored else None


async def _read_own(transaction: Transaction, player_id: str, ticket_id: str) -> StoredTicket:
    stored = await read_ticket(transaction, ticket_id) if is_id(ticket_id) else None
    if stored is None or stored.player_id != player_id:
        raise QueueReason.TICKET_NOT_FOUND.error("You have no such ticket.")
    return stored


async def _read_recent(transaction: Transaction, player_id: str) -> list[StoredTicket]:
    ids = await asyncio.gather(*(transaction.read("GET", key) for key in _recent_keys(player_id)))
    found = await asyncio.gather(*(read_ticket(transaction, one.decode()) for one in ids if one))
    return [stored for stored in found if stored]


def _recent_keys(player_id: str) -> tuple[str, str]:
    return keys.latest_ticket(player_id), keys.other_ticket(player_id)


def _is_slow(settings: GameSettings) -> bool:
    return settings.time_control.HasField("correspondence")


async def _is_in_pool(transaction: Transaction, stored: StoredTicket) -> bool:
    return bool(await transaction.read("HEXISTS", _pool_key(stored), stored.ticket.id))


def _write_waiting(transaction: Transaction, stored: StoredTicket) -> None:
    encoded = stored.SerializeToString()
    transaction.write("SET", keys.ticket(stored.ticket.id), encoded)
    transaction.write("HSET", _pool_key(stored), stored.ticket.id, encoded)


def _end(transaction: Transaction, stored: StoredTicket, state: TicketState.ValueType) -> None:
    stored.ticket.state = state
    key = keys.ticket(stored.ticket.id)
    transaction.write("SET", key, stored.SerializeToString(), "PX", READABLE_AFTERWARDS_MS)
    transaction.write("HDEL", _pool_key(stored), stored.ticket.id)
    transaction.write("ZREM", keys.TICKET_DEADLINES, stored.ticket.id)
    transaction.announce(key)
    outcome = TicketState.Name(state).removeprefix("TICKET_STATE_").lower()
    transaction.on_commit(metrics.TICKETS_ENDED.labels(outcome).inc)


def _pool_key(stored: StoredTicket) -> str:
    return keys.pool(pool_name(stored.ticket.settings))
