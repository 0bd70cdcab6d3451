"""The streams that follow one game on this engine."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from brewhouse.record.game import Game
from brewhouse.record.referee import Moment
from brewhouse.runtime.reasons import ApiError
from brewhouse.v1.game_pb2 import Presence, WatchGameResponse
from brewhouse.wire.framing import field
from brewhouse_engine import metrics
from brewhouse_engine.api.link import LinkedCall
from brewhouse_engine.storage.entries import StoredEntry
from brewhouse_engine.views import TableEncoder, Views, entry_bytes

# PlayResponse has the same numbers for these.
ENTRY = WatchGameResponse.ENTRY_FIELD_NUMBER
GAME = WatchGameResponse.GAME_FIELD_NUMBER


class Outlook(NamedTuple):
    """Everything that decides a stream's bytes. Streams with the same outlook share them."""

    seat: int | None
    with_text: bool
    with_payload: bool
    changes_only: bool


class Watcher:
    def __init__(self, call: LinkedCall, outlook: Outlook, wants_presence: bool) -> None:
        self.call = call
        self.outlook = outlook
        self.wants_presence = wants_presence
        self.finished = asyncio.Event()

    def finish(self) -> None:
        self.finished.set()
        self.call.requests.close()


class Audience:
    """Every watcher has seen the same version, and is shown the next under the game's lock."""

    def __init__(self) -> None:
        self.watchers: set[Watcher] = set()
        self.silent_sweeps = 0
        """How many of the engine's sweeps have passed since anything was sent."""
        self.table = TableEncoder()
        self._last: Views | None = None
        self._presence: frozenset[int] = frozenset()

    @property
    def seats_here(self) -> frozenset[int]:
        seats = (watcher.outlook.seat for watcher in self.watchers)
        return frozenset(seat for seat in seats if seat is not None)

    def is_connected(self, seat: int) -> bool:
        return seat in self._presence

    def admit(
        self, watcher: Watcher, game: Game, at: Moment, missed: Sequence[StoredEntry]
    ) -> None:
        """Brings a new watcher up to date."""
        self._last = Views(game, at, self.table)
        for message in _Update(game, missed, self._last, None).messages(watcher.outlook):
            watcher.call.push(message)
        if game.result:
            watcher.finish()
            return
        self.watchers.add(watcher)
        metrics.WATCHERS.inc()

    def remove(self, watcher: Watcher) -> None:
        if watcher in self.watchers:
            self.watchers.remove(watcher)
            metrics.WATCHERS.dec()
        if not self.watchers:
            self._last, self._presence = None, frozenset()

    def show(self, game: Game, at: Moment, entries: Sequence[StoredEntry]) -> None:
        """Sends entries that are safe in the log, the last with its view."""
        views = Views(game, at, self.table)
        update = _Update(game, entries, views, self._last)
        self._last, self.silent_sweeps = views, 0
        encoded: dict[Outlook, list[bytes]] = {}
        for watcher in self.watchers:
            outlook = watcher.outlook
            if outlook not in encoded:
                encoded[outlook] = update.messages(outlook)
            for message in encoded[outlook]:
                watcher.call.push(message)
            if game.result:
                watcher.finish()
        metrics.UPDATE_ENCODINGS.counts[""] += len(encoded)

    def dismiss(self, error: ApiError) -> None:
        for watcher in tuple(self.watchers):
            watcher.call.interrupt(error)
            self.remove(watcher)

    def set_presence(self, seats_elsewhere: frozenset[int], newcomer: Watcher | None) -> None:
        before, self._presence = self._presence, self.seats_here | seats_elsewhere
        told = self.watchers if self._presence != before else self.watchers & {newcomer}
        message = self._presence_message()
        for watcher in told:
            if watcher.wants_presence:
                watcher.call.push(message)

    def send_heartbeat(self) -> None:
        self.silent_sweeps = 0
        message = self._presence_message()
        for watcher in self.watchers:
            watcher.call.push(message if watcher.wants_presence else b"")

    def _presence_message(self) -> bytes:
        presence = Presence(connected_seats=sorted(self._presence))
        return WatchGameResponse(presence=presence).SerializeToString()


class _Update:
    """Entries and the views after them. Outlooks that differ only in the seat share the entries."""

    def __init__(
        self, game: Game, entries: Sequence[StoredEntry], views: Views, last: Views | None
    ) -> None:
        self._ruleset = game.state.ruleset
        self._entries = entries
        self._views = views
        self._last = last
        self._encoded: dict[tuple[bool, bool], list[bytes]] = {}

    def messages(self, outlook: Outlook) -> list[bytes]:
        seat, with_text, with_payload, changes_only = outlook
        form = with_text, with_payload
        if form not in self._encoded:
            self._encoded[form] = [
                field(ENTRY, entry_bytes(entry, self._ruleset, *form)) for entry in self._entries
            ]
        if changes_only and self._last:
            view = self._views.changes_since(self._last, seat, with_text)
        else:
            view = self._views.whole(seat, with_text)
        *earlier, latest = self._encoded[form] or [b""]
        return [*earlier, latest + field(GAME, view)]
