"""The streams that follow games on this engine."""

import asyncio
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from brewhouse.game.clocks import EntryTime
from brewhouse.game.game import Game
from brewhouse.v1.game_pb2 import Presence, WatchGameResponse
from brewhouse.wire.framing import field
from brewhouse_engine import metrics
from brewhouse_engine.games.cache import CachedGame
from brewhouse_engine.games.repository import GameListener
from brewhouse_engine.games.views import Views, entry_bytes
from brewhouse_engine.storage.entries import StoredEntry
from brewhouse_server.link.server import LinkedCall
from brewhouse_server.reasons import ApiError

# PlayResponse has the same numbers for these.
ENTRY = WatchGameResponse.ENTRY_FIELD_NUMBER
GAME = WatchGameResponse.GAME_FIELD_NUMBER

_SPECTATORS_LAG_SECONDS = 0.01
"""Players hear of a move first, in a batch of the link that no crowd has made large."""


class StreamOptions(NamedTuple):
    """Everything that decides a stream's bytes. Streams with the same options share them."""

    seat: int | None
    with_text: bool
    with_payload: bool
    changes_only: bool

    def entry_message(self, entry: StoredEntry, game: Game) -> bytes:
        ruleset = game.state.ruleset
        return field(ENTRY, entry_bytes(entry, ruleset, self.with_text, self.with_payload))


class Subscriber:
    def __init__(self, call: LinkedCall, options: StreamOptions, wants_presence: bool) -> None:
        self.call = call
        self.options = options
        self.wants_presence = wants_presence
        self.finished = asyncio.Event()

    def finish(self) -> None:
        self.finished.set()
        self.call.requests.close()


class GameSubscribers:
    """Those of one game. All have seen its published version."""

    def __init__(self, cached: CachedGame) -> None:
        self.cached = cached
        self.connected_seats: frozenset[int] = frozenset()
        """On any engine."""
        self.silent_sweeps = 0
        """How many of the engine's sweeps have passed since anything was sent."""
        self._by_options: dict[StreamOptions, set[Subscriber]] = {}
        self._last: Views | None = None

    def __iter__(self) -> Iterator[Subscriber]:
        return (one for alike in self._by_options.values() for one in alike)

    def __bool__(self) -> bool:
        return bool(self._by_options)

    @property
    def seats_here(self) -> frozenset[int]:
        return frozenset(options.seat for options in self._by_options if options.seat is not None)

    def add(self, newcomer: Subscriber, entries: Sequence[StoredEntry], at: EntryTime) -> None:
        """Sends it the last of what it has missed, with the whole view."""
        game, alone = self.cached.game, {newcomer.options: {newcomer}}
        self._last = Views(game, at, self.cached.view_cache)
        _send(alone, entries, game, self._last)
        self._by_options.setdefault(newcomer.options, set()).add(newcomer)

    def remove(self, subscriber: Subscriber) -> None:
        alike = self._by_options.get(subscriber.options, set())
        alike.discard(subscriber)
        if not alike:
            self._by_options.pop(subscriber.options, None)

    def show(self, game: Game, entries: Sequence[StoredEntry], at: EntryTime) -> None:
        self._last, self.silent_sweeps = Views(game, at, self.cached.view_cache, self._last), 0
        _send(self._by_options, entries, game, self._last, players_first=True)
        metrics.UPDATE_ENCODINGS.inc(len(self._by_options))

    def set_presence(self, seats_elsewhere: frozenset[int], newcomer: Subscriber | None) -> None:
        before, self.connected_seats = self.connected_seats, self.seats_here | seats_elsewhere
        message = self._presence_message()
        for subscriber in self if self.connected_seats != before else filter(None, [newcomer]):
            if subscriber.wants_presence:
                subscriber.call.push(message)

    def send_heartbeat(self) -> None:
        self.silent_sweeps = 0
        message = self._presence_message()
        for subscriber in self:
            subscriber.call.push(message if subscriber.wants_presence else b"")

    def _presence_message(self) -> bytes:
        presence = Presence(connected_seats=sorted(self.connected_seats))
        return WatchGameResponse(presence=presence).SerializeToString()


class Subscribers(GameListener):
    def __init__(self) -> None:
        self.by_game: dict[str, GameSubscribers] = {}

    def add(
        self,
        cached: CachedGame,
        newcomer: Subscriber,
        entries: Sequence[StoredEntry],
        at: EntryTime,
    ) -> None:
        self.by_game.setdefault(cached.id, GameSubscribers(cached)).add(newcomer, entries, at)

    def remove(self, game_id: str, subscriber: Subscriber) -> None:
        if (subscribers := self.by_game.get(game_id)) is not None:
            subscribers.remove(subscriber)
            if not subscribers:
                del self.by_game[game_id]

    def is_connected(self, game_id: str, seat: int) -> bool:
        return game_id in self.by_game and seat in self.by_game[game_id].connected_seats

    def published(self, game: Game, entries: Sequence[StoredEntry], at: EntryTime) -> None:
        if subscribers := self.by_game.get(game.id):
            subscribers.show(game, entries, at)

    def lost(self, game_id: str, error: ApiError) -> None:
        for subscriber in self.by_game.pop(game_id, ()):
            subscriber.call.interrupt(error)


def _send(
    groups: dict[StreamOptions, set[Subscriber]],
    entries: Sequence[StoredEntry],
    game: Game,
    views: Views,
    players_first: bool = False,
) -> None:
    """Each entry as a message, the last with the view. Encodings are shared where they can be."""
    encoded: dict[tuple[bool, bool], list[bytes]] = {}
    for options, subscribers in groups.items():
        seat, with_text, with_payload, changes_only = options
        if (form := (with_text, with_payload)) not in encoded:
            encoded[form] = [options.entry_message(entry, game) for entry in entries]
        view = views.changes(seat, with_text) if changes_only else views.whole(seat, with_text)
        messages = encoded[form].copy() or [b""]
        messages[-1] += field(GAME, view)
        if seat is None and players_first:
            loop = asyncio.get_running_loop()
            loop.call_later(_SPECTATORS_LAG_SECONDS, _push, tuple(subscribers), messages, game)
        else:
            _push(subscribers, messages, game)


def _push(subscribers: Iterable[Subscriber], messages: list[bytes], game: Game) -> None:
    for subscriber in subscribers:
        for message in messages:
            subscriber.call.push(message)
        if game.result:
            subscriber.finish()
