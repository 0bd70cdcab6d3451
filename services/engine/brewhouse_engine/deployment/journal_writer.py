"""Moves facts from Redis to the journal's pages, and notices when Redis is behind them."""

from brewhouse.ids import new_id
from brewhouse_engine import metrics
from brewhouse_engine.archive.places import Place
from brewhouse_engine.deployment.files import (
    HEARTBEAT,
    Page,
    Position,
    read_label,
    read_page,
    write_page,
)
from brewhouse_engine.deployment.identity import change_identity
from brewhouse_engine.reasons import GameReason
from brewhouse_server.journal import Fact, keys
from brewhouse_server.journal.rewinds import RewoundError
from brewhouse_server.store import Store
from brewhouse_server.tasks import note_step, time_to_rest

HEARTBEAT_SECONDS = 2.0

_FACTS_PER_PAGE = 1000
_CHECK_SECONDS = 2.0


class JournalWriter:
    """Every engine runs one. They write the same pages, so none needs to lead."""

    def __init__(self, store: Store, home: Place, journal: str) -> None:
        self._store = store
        self._home = home
        self._journal = journal

    async def run(self) -> None:
        with self._store.signals.listen(keys.PENDING_CHANNEL) as wakeup:
            while True:
                await self.flush()
                note_step()
                await wakeup.wait(time_to_rest(_CHECK_SECONDS))

    async def flush(self) -> None:
        while await self._write_next_page():
            pass

    async def beat(self) -> None:
        await self._require_home()
        await self._home.write(HEARTBEAT, new_id().encode())

    async def _write_next_page(self) -> bool:
        """Says whether there may be another."""
        position, page = await self._next_page()
        if position.journal > self._journal:
            # Newer engines keep the journal elsewhere, as when an archive is being added.
            return False
        if position.journal < self._journal:
            raise RewoundError
        found = await read_page(self._home, position)
        if found is not None and found != page:
            if (position, page) != await self._next_page():
                return True
            await change_identity(self._store, "set", keys.REWOUND, 1)
            raise RewoundError
        if not page.facts:
            return False
        await self._require_home()
        if found is None:
            await write_page(self._home, position, page)
            metrics.JOURNAL_PAGES.inc()
        more = await change_identity(self._store, "written", *position, keys.WRITTEN_CHANNEL)
        # A page that was there already may have others after it, which a rewind has left.
        return bool(more) or found is not None

    async def _next_page(self) -> tuple[Position, Page]:
        journal, number, facts = await change_identity(self._store, "next_page", _FACTS_PER_PAGE)
        return Position(journal.decode(), number), Page(facts=list(map(Fact.decode, facts)))

    async def _require_home(self) -> None:
        label = await read_label(self._home)
        if label is None or label.journal < self._journal:
            raise GameReason.ARCHIVE_UNAVAILABLE.error(f"{self._home.url} has lost its label.")
        if label.journal != self._journal:
            raise RewoundError
