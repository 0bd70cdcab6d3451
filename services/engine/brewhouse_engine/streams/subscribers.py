"""The streams that follow one game on this engine."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from brewhouse.game.clocks import EntryTime
from brewhouse.game.game import Game
from brewhouse.v1.game_pb2 import Presence, WatchGameResponse
from brewhouse.wire.framing import field
from brewhouse_engine import metrics
from brewhouse_engine.games.views import ViewCache, Views, entry_bytes
from brewhouse_engine.storage.entries import StoredEntry
from brewhouse_server.link.server import LinkedCall
from brewhouse_server.reasons import ApiError

# PlayResponse has the same numbers for these.
ENTRY = WatchGameResponse.ENTRY_FIELD_NUMBER
GAME = WatchGameResponse.GAME_FIELD_NUMBER


class StreamOptions(NamedTuple):
    """Everything that decides a stream's bytes. Streams with the same outlook share them."""

    seat: int | None
    with_text: bool
    with_payload: bool
    changes_only: bool


class Subscriber:
    def __init__(self, call: LinkedCall, outlook: StreamOptions, wants_presence: bool) -> None:
        self.call = call
        self.outlook = outlook
        self.wants_presence = wants_presence
        self.finished = asyncio.Event()

    def finish(self) -> None:
        self.finished.set()
        self.call.requests.close()


class Subscribers:
    """Every watcher has seen the same version, and is shown the next under the game's lock."""

    def __init__(self) -> None:
        self.watchers: set[Subscriber] = set()
        self.silent_sweeps = 0
        """How many of the engine's sweeps have passed since anything was sent."""
        self.table = ViewCache()
        self._by_outlook: dict[StreamOptions, set[Subscriber]] = {}
        self._last: Views | None = None
        self._presence: frozenset[int] = frozenset()

    @property
    def seats_here(self) -> frozenset[int]:
        seats = (watcher.outlook.seat for watcher in self.watchers)
        return frozenset(seat for seat in seats if seat is not None)

    def is_connected(self, seat: int) -> bool:
        return seat in self._presence

    def admit(
        self, watcher: Subscriber, game: Game, at: EntryTime, missed: Sequence[StoredEntry]
    ) -> None:
        """Brings a new watcher up to date."""
        self._last = Views(game, at, self.table)
        _send({watcher.outlook: {watcher}}, missed, game, self._last)
        if game.result:
            watcher.finish()
            return
        self.watchers.add(watcher)
        self._by_outlook.setdefault(watcher.outlook, set()).add(watcher)
        metrics.WATCHERS.inc()

    def remove(self, watcher: Subscriber) -> None:
        if watcher in self.watchers:
            self.watchers.remove(watcher)
            self._by_outlook[watcher.outlook].remove(watcher)
            if not self._by_outlook[watcher.outlook]:
                del self._by_outlook[watcher.outlook]
            metrics.WATCHERS.dec()
        if not self.watchers:
            self._last, self._presence = None, frozenset()

    def show(self, game: Game, at: EntryTime, entries: Sequence[StoredEntry]) -> None:
        """Sends entries that are safe in the log, the last with its view."""
        self._last, self.silent_sweeps = Views(game, at, self.table, self._last), 0
        _send(self._by_outlook, entries, game, self._last)
        metrics.UPDATE_ENCODINGS.inc(len(self._by_outlook))
        if game.result:
            for watcher in self.watchers:
                watcher.finish()

    def dismiss(self, error: ApiError) -> None:
        for watcher in tuple(self.watchers):
            watcher.call.interrupt(error)
            self.remove(watcher)

    def set_presence(self, seats_elsewhere: frozenset[int], newcomer: Subscriber | None) -> None:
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


def _send(
    groups: dict[StreamOptions, set[Subscriber]],
    entries: Sequence[StoredEntry],
    game: Game,
    views: Views,
) -> None:
    """Each entry as a message, the last with the view. Encodings are shared where they can be."""
    encoded: dict[tuple[bool, bool], list[bytes]] = {}
    for (seat, with_text, with_payload, changes_only), watchers in groups.items():
        form = with_text, with_payload
        if form not in encoded:
            encoded[form] = [
                field(ENTRY, entry_bytes(entry, game.state.ruleset, with_text, with_payload))
                for entry in entries
            ]
        view = views.changes(seat, with_text) if changes_only else views.whole(seat, with_text)
        messages = encoded[form].copy() or [b""]
        messages[-1] += field(GAME, view)
        for watcher in watchers:
            for message in messages:
                watcher.call.push(message)
