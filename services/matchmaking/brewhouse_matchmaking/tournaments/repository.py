"""Reads and appends to tournaments' logs, caching those in use."""

import asyncio
import time
from collections import OrderedDict
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from itertools import chain

from brewhouse.game.chain import GENESIS, chain_hash
from brewhouse.ids import is_id
from brewhouse.tournament import notes
from brewhouse.tournament.checks import check
from brewhouse.tournament.fold import evolve
from brewhouse.tournament.state import State
from brewhouse.v1.tournament_log_pb2 import TournamentEntry, TournamentEvent, TournamentNote
from brewhouse_matchmaking import keys, metrics
from brewhouse_matchmaking.listings import line_of, listed_ids
from brewhouse_matchmaking.reasons import TournamentReason, as_api_errors
from brewhouse_matchmaking.tournaments.cache import CachedTournament
from brewhouse_server.clock import Clock
from brewhouse_server.reasons import ApiError, CommonReason
from brewhouse_server.store import Store, fields
from brewhouse_server.store.transaction import Transaction

_CACHED = 128
_ATTEMPTS = 50
_SETTLE_SECONDS = 5.0
_LISTED_WITHIN_MS = 60_000
# With Redis full, a round under way can still be judged and counted, but no other begins.
_EVEN_WHEN_FULL = frozenset(
    {"game_ended", "rewound", "time_called", "ruling", "withdrew", "finished"}
)


@dataclass
class _Slot:
    cached: CachedTournament = field(default_factory=CachedTournament)
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)


Decide = Callable[[CachedTournament, Transaction], Awaitable[TournamentEvent | None]]
"""Gives the next event, if any, and adds to the transaction whatever is stored with it."""


class TournamentRepository:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._store = store
        self._clock = clock
        self._slots: OrderedDict[str, _Slot] = OrderedDict()

    async def read(self, tournament_id: str) -> CachedTournament:
        async with self._held(tournament_id) as slot:
            return _existing(await self._catch_up(tournament_id, slot))

    async def newest_ids(self) -> list[str]:
        return await listed_ids(self._store, keys.TOURNAMENTS, keys.UNLISTED_TOURNAMENTS)

    async def line_in(self, listing: str, state: State) -> str:
        """A line has the time of its event's making, a moment before the first entry."""
        span = (
            "(" + line_of(state.create_time_ms + 1, ""),
            "[" + line_of(state.create_time_ms - _LISTED_WITHIN_MS, ""),
        )
        found = await self._store.call("ZRANGE", listing, *span, "BYLEX", "REV")
        lines = (line.decode() for line in found if line.endswith(state.id.encode()))
        return next(lines, line_of(state.create_time_ms, state.id))

    async def append(
        self, tournament_id: str, decide: Decide, *, creating: bool = False
    ) -> CachedTournament:
        """Appends what `decide` gives, if it passes the checks. It does not change meanwhile."""
        async with self._held(tournament_id) as slot:
            for _ in range(_ATTEMPTS):
                transaction = Transaction(self._store)
                head = await transaction.read("HGET", keys.tournament_head(tournament_id), "hash")
                cached = await self._catch_up(tournament_id, slot)
                if cached.hash != (head or GENESIS):
                    continue
                event = await decide(cached if creating else _existing(cached), transaction)
                if event is None:
                    return cached
                self._write(tournament_id, cached, event, transaction)
                if await transaction.commit():
                    kind = event.ruling.WhichOneof("kind") or event.WhichOneof("kind")
                    metrics.TOURNAMENT_ENTRIES.labels(kind).inc()
                    return await self._catch_up(tournament_id, slot)
        raise CommonReason.OVERLOADED.error("The tournament is changing too fast. Try again.", 1)

    async def settled(self, cached: CachedTournament) -> CachedTournament:
        """Waits a little for the runner, so that a judge's reply follows the ruling's effects."""
        tournament_id, version = cached.state.id, cached.state.version
        deadline = time.monotonic() + _SETTLE_SECONDS
        with self._store.signals.listen(keys.tournament_log(tournament_id)) as change:
            while cached.done < version and time.monotonic() < deadline:
                await change.wait(deadline - time.monotonic())
                cached = await self.read(tournament_id)
        return cached

    @asynccontextmanager
    async def _held(self, tournament_id: str) -> AsyncIterator[_Slot]:
        if not is_id(tournament_id):
            raise _not_found()
        slot = self._slots.setdefault(tournament_id, _Slot())
        self._slots.move_to_end(tournament_id)
        try:
            async with slot.lock:
                with as_api_errors():
                    yield slot
        finally:
            # Made-up ids must not push real tournaments out.
            if not slot.cached.entries:
                self._slots.pop(tournament_id, None)
            elif len(self._slots) > _CACHED:
                self._slots.popitem(last=False)

    async def _catch_up(self, tournament_id: str, slot: _Slot) -> CachedTournament:
        cached = slot.cached
        rows, (erasures, done) = await asyncio.gather(
            self._store.call(
                "XRANGE", keys.tournament_log(tournament_id), len(cached.entries), "+"
            ),
            self._store.call("HMGET", keys.tournament_head(tournament_id), "erasures", "done"),
        )
        entries = [TournamentEntry.FromString(fields(row[1])[b"e"]) for row in rows]
        # The last entry is read again: after a failover or a restore it may be another.
        if cached.entries and (entries[:1] != cached.entries[-1:] or erasures != cached.erasures):
            slot.cached = CachedTournament()
            return await self._catch_up(tournament_id, slot)
        entries = entries[bool(cached.entries) :]
        events = [TournamentEvent.FromString(entry.payload) for entry in entries]
        digests = [digest for event in events for digest in notes.digests(event)]
        stored = digests and await self._store.call(
            "HMGET", keys.tournament_notes(tournament_id), *digests
        )

        cached.erasures, cached.done = erasures, int(done or 0)
        for note in map(TournamentNote.FromString, filter(None, stored)):
            cached.notes[notes.digest(note)] = note
            cached.texts[notes.digest(note)] = note.text
        for entry, event in zip(entries, events, strict=True):
            evolve(cached.state, event)
            cached.entries.append(entry)
        return cached

    def _write(
        self,
        tournament_id: str,
        cached: CachedTournament,
        event: TournamentEvent,
        transaction: Transaction,
    ) -> None:
        event.version = cached.state.version + 1
        event.time_ms = event.time_ms or max(self._clock(), cached.state.time_ms)
        check(cached.state, event)
        if event.WhichOneof("kind") in _EVEN_WHEN_FULL:
            transaction.allow_when_full()
        _list_for_staff(transaction, cached.state, event)
        payload = event.SerializeToString()
        link = chain_hash(cached.hash, payload)
        entry = TournamentEntry(version=event.version, hash=link, payload=payload)
        log = keys.tournament_log(tournament_id)
        transaction.write("XADD", log, f"{event.version}-0", "e", entry.SerializeToString())
        transaction.write("HSET", keys.tournament_head(tournament_id), "hash", link)
        transaction.write("ZADD", keys.DUE_TOURNAMENTS, 0, tournament_id)
        transaction.announce(log)
        transaction.announce(keys.DUE_TOURNAMENTS)


def keep_note(transaction: Transaction, tournament_id: str, text: str) -> bytes:
    """Stores a name or a reason with the transaction, and gives its digest for the event."""
    note = notes.new_note(text)
    digest = notes.digest(note)
    transaction.write(
        "HSET", keys.tournament_notes(tournament_id), digest, note.SerializeToString()
    )
    return digest


def staff_listing(state: State, staff_id: str) -> str:
    """Anyone can register an app, so an app's tournament gets into no list that a player sees."""
    unlisted = state.app_id and staff_id != state.organiser_id
    return keys.app_tournaments_by(staff_id) if unlisted else keys.tournaments_by(staff_id)


def _list_for_staff(transaction: Transaction, state: State, event: TournamentEvent) -> None:
    lists = {"judges_named": state.judge_ids, "organisers_named": state.co_organiser_ids}
    if (kind := event.WhichOneof("kind")) not in lists:
        return
    lists[kind] = getattr(event, kind).player_ids
    staff, line = set(chain(*lists.values())), line_of(state.create_time_ms, state.id)
    for player_id in {*staff, *state.staff_ids} - {state.organiser_id}:
        if player_id in staff:
            transaction.write("ZADD", staff_listing(state, player_id), 0, line)
        else:
            transaction.write("ZREM", staff_listing(state, player_id), line)


def _existing(cached: CachedTournament) -> CachedTournament:
    if not cached.entries:
        raise _not_found()
    return cached


def _not_found() -> ApiError:
    return TournamentReason.TOURNAMENT_NOT_FOUND.error("There is no such tournament.")
