"""Names a place in the feed, and knows when a restore has taken that place away."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from brewhouse.ids import derived_id, new_id
from brewhouse.v1.history_pb2 import CHANGE_KIND_FINISHED, Change
from brewhouse_matchmaking import keys
from brewhouse_matchmaking.reasons import HistoryReason
from brewhouse_matchmaking.results.results import Results
from brewhouse_server.rpc.pages import page_position, page_token
from brewhouse_server.store import Store

_SCOPE = "results"
_MARK_LENGTH = 8


@dataclass(frozen=True)
class Cursors:
    """A cursor is `position/mark`, and then the id of the last restore before that position.

    The mark is of its change, for a rewind that no restore has noted. It is a hash, because the
    game may be private.
    """

    results: Results
    restores: Sequence[tuple[int, str]]
    """Oldest first: the last position that each kept, and its id."""

    @classmethod
    async def read(cls, store: Store) -> Self:
        lines = await store.call("LRANGE", keys.RESTORES, 0, -1)
        parts = (line.decode().split("/") for line in lines)
        return cls(Results(store), [(int(kept), name) for kept, name in parts])

    def of_result(self, position: int, game_id: str) -> str:
        return self._cursor(position, game_id)

    def of(self, change: Change) -> str:
        if change.kind == CHANGE_KIND_FINISHED:
            return self.of_result(change.position, change.game_id)
        about = f"{change.kind}/{change.game_id}{change.player_id}/{change.time_ms}"
        return self._cursor(change.position, about)

    async def at(self, position: int) -> str:
        if not position:
            return self._cursor(0, "")
        return self.of((await self.results.changes_at([position]))[0].change)

    async def check(self, cursor: str) -> int:
        """Its position, if the feed is the same up to there as when the cursor was given."""
        position, _, *after = _parts(cursor)
        if int(position) <= await self.results.count() and cursor == await self.at(int(position)):
            return int(position)
        names = ["", *(name for _, name in self.restores)]
        kept = dict(zip(names, (kept for kept, _ in self.restores), strict=False))
        shared = kept.get("".join(after), 0)
        back = shared if shared < int(position) else 0
        error = HistoryReason.FEED_REWOUND.error(
            f"The server has been restored, and its changes after position {back} are others now."
        )
        error.metadata.update(position=str(back), cursor=await self.at(back))
        raise error

    def _cursor(self, position: int, about: str) -> str:
        before = [name for kept, name in self.restores if kept < position]
        parts = str(position), derived_id(about)[:_MARK_LENGTH], *before[-1:]
        return page_token(_SCOPE, "/".join(parts))


def position_in(cursor: str) -> int | None:
    return int(_parts(cursor)[0]) if cursor else None


async def note_restore(store: Store) -> None:
    """For a Redis that has been rewound, before any service uses it."""
    kept = await Results(store).count()
    await store.call("RPUSH", keys.RESTORES, f"{kept}/{new_id()[:_MARK_LENGTH]}")


def _parts(cursor: str) -> list[str]:
    place = page_position(_SCOPE, cursor, "[0-9]{1,15}(/.*)?")
    return f"{place}/".split("/")
