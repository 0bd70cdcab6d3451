"""Finds tables: by invite code, among the public ones, and by who sits at them."""

import math

from brewhouse.internal.v1.matchmaking_pb2 import StoredTable
from brewhouse.v1.table_pb2 import Table
from brewhouse_matchmaking import keys
from brewhouse_matchmaking.listings import line_of, newest_first
from brewhouse_matchmaking.reasons import TableReason
from brewhouse_matchmaking.tables import seating
from brewhouse_matchmaking.timing import MINUTE_MS, READABLE_AFTERWARDS_MS
from brewhouse_server.store import Script, Store
from brewhouse_server.store.transaction import Transaction
from brewhouse_server.typed_codes import new_code, read_code

MOST_TABLES = 10
MOST_INVITATIONS_LISTED = 100
MOST_WRONG_CODES = 10
_CODE_LENGTH = 6
_WRONG_CODES_COUNT_MS = 10 * MINUTE_MS

_LOOK_UP_CODE = Script.beside(__file__, "look_up_code.lua")


class Directory:
    def __init__(self, store: Store, *, limit_guesses: bool) -> None:
        self._store = store
        self._limit_guesses = limit_guesses

    async def by_code(self, typed: str, player_id: str) -> str:
        code = read_code(typed, _CODE_LENGTH)
        if code is None:
            raise TableReason.TABLE_NOT_FOUND.error("An invite code has six letters and digits.")
        if self._limit_guesses and player_id:
            touched = [keys.invite_code(code), keys.wrong_codes(player_id)]
            limit = [MOST_WRONG_CODES, _WRONG_CODES_COUNT_MS]
            found: bytes | int | None = await self._store.run(_LOOK_UP_CODE, touched, limit)
        else:
            found = await self._store.call("GET", keys.invite_code(code))
        if isinstance(found, int):
            raise TableReason.TOO_MANY_WRONG_CODES.error(
                "You have tried too many wrong codes. Try again in a few minutes.",
                retry_seconds=math.ceil(found / 1000),
            )
        if found is None:
            raise TableReason.TABLE_NOT_FOUND.error("No table has that code. It may have closed.")
        return found.decode()

    async def listed(self, token: str, size: int) -> tuple[list[str], str]:
        """A page of the public tables with a free seat, and the token of the next."""
        return await newest_first(self._store, keys.LISTED_TABLES, "tables", token, size)

    async def of_player(self, player_id: str) -> list[str]:
        members = await self._store.call("SMEMBERS", keys.tables_of(player_id))
        return [table_id.decode() for table_id in members]

    async def inviting(self, player_id: str, most: int = MOST_INVITATIONS_LISTED) -> list[str]:
        """The newest tables that offer the player a seat, or with 0, all of them."""
        key = keys.invitations_of(player_id)
        return [each.decode() for each in await self._store.call("ZRANGE", key, 0, most - 1, "REV")]


async def assign_code(transaction: Transaction, table: Table) -> None:
    while not table.invite_code or await transaction.read(
        "EXISTS", keys.invite_code(table.invite_code)
    ):
        table.invite_code = new_code(_CODE_LENGTH)
    transaction.write("SET", keys.invite_code(table.invite_code), table.id)


def retire_code(transaction: Transaction, table: Table) -> None:
    """The code lingers, so that a latecomer hears that the game has started."""
    if table.invite_code:
        transaction.write("PEXPIRE", keys.invite_code(table.invite_code), READABLE_AFTERWARDS_MS)
        table.invite_code = ""


async def update(transaction: Transaction, before: StoredTable, after: StoredTable) -> None:
    """Brings the lists into line with a change to a table."""
    table = after.table
    line = line_of(table.create_time_ms, table.id)
    if seating.has_room(after) and seating.is_public(table):
        transaction.write("ZADD", keys.LISTED_TABLES, 0, line)
    else:
        transaction.write("ZREM", keys.LISTED_TABLES, line)

    sat, sit = _sitting(before), _sitting(after)
    for player_id in sat - sit:
        transaction.write("SREM", keys.tables_of(player_id), table.id)
    for player_id in sit - sat:
        if await transaction.read("SCARD", keys.tables_of(player_id)) >= MOST_TABLES:
            message = f"You can sit at no more than {MOST_TABLES} open tables."
            raise TableReason.TOO_MANY_TABLES.error(message)
        transaction.write("SADD", keys.tables_of(player_id), table.id)


def _sitting(stored: StoredTable) -> set[str]:
    return set(seating.players_at(stored.table)) if seating.is_gathering(stored) else set()
