"""Tables in Redis, from their opening to their game or their expiry.

As with a match, a table's game is stored before the engine is asked for it, and shown only
afterwards, so that any replica can finish what a killed one began.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from functools import partial

from brewhouse.ids import is_id
from brewhouse.internal.v1.matchmaking_pb2 import StoredTable
from brewhouse.v1.table_pb2 import TABLE_STATE_CLOSED, TABLE_STATE_OPEN, TABLE_STATE_STARTED, Table
from brewhouse_matchmaking import keys
from brewhouse_matchmaking.engine_client import EngineClient
from brewhouse_matchmaking.reasons import TableReason
from brewhouse_matchmaking.tables import directory, seating
from brewhouse_matchmaking.tables.telling import tell_of_change
from brewhouse_matchmaking.timing import READABLE_AFTERWARDS_MS, START_GRACE_MS
from brewhouse_server.clock import DAY_MS, Clock
from brewhouse_server.reasons import ApiError
from brewhouse_server.store import Store
from brewhouse_server.store.transaction import Transaction, postpone, transact

Edit = Callable[[StoredTable, Transaction], Awaitable[None]]
"""Changes a table in place. It gets an empty one if there is no such table."""

_SLOW_IDLE_MS = 3 * DAY_MS
_BATCH = 100


def not_found() -> ApiError:
    return TableReason.TABLE_NOT_FOUND.error("There is no such table. It may have closed.")


class Tables:
    def __init__(self, store: Store, clock: Clock, engine: EngineClient, *, idle_ms: int) -> None:
        self._store = store
        self._clock = clock
        self._engine = engine
        self._idle_ms = idle_ms

    async def find(self, table_id: str) -> StoredTable | None:
        """The table, with when it expires."""
        if not is_id(table_id):
            return None
        encoded, deadline = await asyncio.gather(
            self._store.call("GET", keys.table(table_id)),
            self._store.call("ZSCORE", keys.TABLE_DEADLINES, table_id),
        )
        if not encoded:
            return None
        stored = StoredTable.FromString(encoded)
        stored.table.expire_time_ms = int(float(deadline or 0))
        return stored

    async def find_open(self, table_ids: Sequence[str]) -> list[StoredTable]:
        found = await asyncio.gather(*map(self.find, table_ids))
        return [stored for stored in found if stored and seating.is_gathering(stored)]

    async def change(self, table_id: str, edit: Edit) -> Table:
        """Applies an edit atomically, makes any game that is now due, and gives the table."""
        if not is_id(table_id):
            raise not_found()
        stored = await transact(self._store, partial(self._edit, table_id, edit))
        if stored.HasField("game") and stored.table.state == TABLE_STATE_OPEN:
            stored = await self._make_game(stored)
        return stored.table

    async def keep_open(self, table: Table) -> None:
        await postpone(self._store, keys.TABLE_DEADLINES, table.id, self._deadline(table))

    async def close_idle(self) -> bool:
        """Returns whether there may be more to close."""
        now = self._clock()

        async def close(stored: StoredTable, transaction: Transaction) -> None:
            deadline = await transaction.read("ZSCORE", keys.TABLE_DEADLINES, stored.table.id)
            if deadline and float(deadline) <= now:
                stored.table.state = TABLE_STATE_CLOSED

        idle = await self._due(keys.TABLE_DEADLINES, now)
        await asyncio.gather(*(self.change(table_id, close) for table_id in idle))
        return len(idle) == _BATCH

    async def start_overdue(self) -> None:
        """Makes the games that a replica promised and did not get to finish."""
        overdue = await self._due(keys.UNSTARTED_TABLES, self._clock() - START_GRACE_MS)
        found = await asyncio.gather(*map(self.find, overdue))
        await asyncio.gather(*(self._make_game(s) for s in found if s and s.HasField("game")))

    async def _due(self, schedule: str, time_ms: int) -> list[str]:
        due = await self._store.call("ZRANGEBYSCORE", schedule, "-inf", time_ms, "LIMIT", 0, _BATCH)
        return [table_id.decode() for table_id in due]

    async def _make_game(self, promised: StoredTable) -> StoredTable:
        made = await self._engine.keep_promise(promised.game)

        async def settle(stored: StoredTable, _transaction: Transaction) -> None:
            if stored.game == promised.game and stored.table.state == TABLE_STATE_OPEN:
                stored.table.state = TABLE_STATE_STARTED if made else TABLE_STATE_CLOSED
                stored.table.game_id = stored.game.game_id if made else ""

        return await transact(self._store, partial(self._edit, promised.table.id, settle))

    async def _edit(self, table_id: str, edit: Edit, transaction: Transaction) -> StoredTable:
        """The table as the edit leaves it, with when it expires."""
        encoded = await transaction.read("GET", keys.table(table_id)) or b""
        before, after = StoredTable.FromString(encoded), StoredTable.FromString(encoded)
        await edit(after, transaction)
        if after == before:
            return await self.find(table_id) or after
        seating.drop_lapsed_invitations(after)
        after.table.characters_agreed = seating.characters_agreed(after.table)
        if after.table != before.table:
            after.table.version = before.table.version + 1
        sizes = [len(each.table.seats) + len(each.inviters) for each in (before, after)]
        has_shrunk = sizes[1] < sizes[0]
        if has_shrunk or after.table.state != TABLE_STATE_OPEN:
            transaction.allow_when_full()
        await directory.update(transaction, before, after)
        await tell_of_change(transaction, before, after, self._clock())
        deadline = self._deadline(after.table) if seating.is_gathering(after) else 0
        self._write(transaction, after, deadline)
        after.table.expire_time_ms = deadline
        return after

    def _write(self, transaction: Transaction, stored: StoredTable, deadline: int) -> None:
        table, key = stored.table, keys.table(stored.table.id)
        if deadline:
            transaction.write("ZADD", keys.TABLE_DEADLINES, deadline, table.id)
        else:
            transaction.write("ZREM", keys.TABLE_DEADLINES, table.id)

        if table.state == TABLE_STATE_OPEN:
            transaction.write("SET", key, stored.SerializeToString())
            if stored.HasField("game"):
                transaction.write("ZADD", keys.UNSTARTED_TABLES, "NX", self._clock(), table.id)
        else:
            directory.retire_code(transaction, table)
            transaction.write("SET", key, stored.SerializeToString(), "PX", READABLE_AFTERWARDS_MS)
            transaction.write("ZREM", keys.UNSTARTED_TABLES, table.id)
        transaction.announce(key)

    def _deadline(self, table: Table) -> int:
        live = table.settings.time_control.HasField("live")
        return self._clock() + max(self._idle_ms, 0 if live else _SLOW_IDLE_MS)
