"""Each player's recent notices: a capped stream, whose entry ids are the cursors."""

import re
from contextlib import AbstractContextManager

from brewhouse.v1.notice_pb2 import Notice
from brewhouse_gateway import keys
from brewhouse_server.clock import DAY_MS, Clock
from brewhouse_server.reasons import CommonReason
from brewhouse_server.store import Script, Store, fields
from brewhouse_server.store.signals import Wakeup

MOST_NOTICES = 200

_ADD = Script.beside(__file__, "add_notice.lua")
_KEEP_MS = 30 * DAY_MS
# A notice's id outlasts it, to catch a repeat. For an app's player it is also how an erasure finds
# the notice's delivery, so there ids are kept for as long, and in such numbers, as deliveries are.
_KEEP_ID_MS = 8 * DAY_MS
_MOST_IDS = 1000
_MOST_IDS_WITH_APP = 120_000
_START = "0-0"
_CURSOR = re.compile("[0-9]{1,15}-[0-9]{1,15}")


class Inboxes:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._store = store
        self._clock = clock

    async def add(self, notice: Notice, *queues: str) -> None:
        """`queues` are where it is delivered. Adding the same notice again changes nothing."""
        inbox, now = keys.notices(notice.player_id), self._clock()
        stored = (notice.id, notice.SerializeToString(), " ".join(queues))
        most_ids = _MOST_IDS_WITH_APP if any(queues) else _MOST_IDS
        await self._store.run(
            _ADD,
            (inbox, keys.notice_ids(notice.player_id)),
            (*stored, now, now - _KEEP_ID_MS, most_ids, MOST_NOTICES, _KEEP_MS, inbox),
        )

    async def resume(self, player_id: str, cursor: str, only_new: bool) -> tuple[str, bool]:
        """The cursor that a stream starts after, and whether notices since then have been lost."""
        if cursor and not _CURSOR.fullmatch(cursor):
            raise CommonReason.BAD_REQUEST.error("That cursor did not come from this stream.")
        inbox = keys.notices(player_id)
        gap = False
        if cursor not in ("", _START):
            gap = not await self._store.call("XRANGE", inbox, cursor, cursor)
        elif only_new and not cursor:
            newest = await self._store.call("XREVRANGE", inbox, "+", "-", "COUNT", 1)
            cursor = newest[0][0].decode() if newest else _START
        return cursor or _START, gap

    def listen(self, player_id: str) -> AbstractContextManager[Wakeup]:
        return self._store.signals.listen(keys.notices(player_id))

    async def read(self, player_id: str, cursor: str = _START) -> list[tuple[str, Notice]]:
        entries = await self._store.call("XRANGE", keys.notices(player_id), f"({cursor}", "+")
        return [
            (position.decode(), Notice.FromString(fields(entry)[b"notice"]))
            for position, entry in entries
        ]

    async def traces(self, player_id: str) -> tuple[set[str], list[str]]:
        """The queues that were given the player's notices, and the ids of those notices."""
        entries = await self._store.call("XRANGE", keys.notices(player_id), "-", "+")
        notice_ids = await self._store.call("ZRANGE", keys.notice_ids(player_id), 0, -1)
        queues = {one for _, entry in entries for one in fields(entry)[b"app"].decode().split()}
        return queues, [notice_id.decode() for notice_id in notice_ids]

    async def erase(self, player_id: str) -> None:
        await self._store.call("DEL", keys.notices(player_id), keys.notice_ids(player_id))
        await self._store.call("DEL", keys.online(player_id))
