"""WatchTournament. Nothing is queued for a watcher: at its turn it gets the latest view."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from functools import partial
from weakref import WeakValueDictionary

from brewhouse.v1.tournament_pb2 import WatchTournamentRequest, WatchTournamentResponse
from brewhouse_matchmaking import keys
from brewhouse_matchmaking.tournaments.actors import Actor
from brewhouse_matchmaking.tournaments.cache import CachedTournament
from brewhouse_matchmaking.tournaments.pacing import Pacer
from brewhouse_matchmaking.tournaments.reading import encode_view
from brewhouse_matchmaking.tournaments.repository import TournamentRepository
from brewhouse_matchmaking.tournaments.shared_view import Fingerprint
from brewhouse_server.rpc.calls import Call
from brewhouse_server.rpc.heartbeat import Heartbeat
from brewhouse_server.store import Store
from brewhouse_server.tasks import stop_task

# Standings take longer to work out in a larger field, so its changes are merged for longer.
_MERGE_SECONDS, _MERGE_SECONDS_EACH = 0.05, 0.0005
_HEARTBEAT_CHECK_SECONDS = 2


class _SharedReader:
    """Reads a tournament once after each change, for all its watchers in this process."""

    def __init__(self, tournaments: TournamentRepository, cached: CachedTournament) -> None:
        self._tournaments = tournaments
        self._lock = asyncio.Lock()
        self._signals = self._signals_read = 0
        self._rests_until = 0.0
        self.cached, self.view = cached, cached.shared_view()
        self.number = 0
        """Goes up with each new view."""

    def mark_stale(self, _message: bytes | None = None) -> None:
        self._signals += 1

    async def refresh(self) -> None:
        wanted = self._signals
        async with self._lock:
            if self._signals_read >= wanted:
                return
            await asyncio.sleep(self._rests_until - time.monotonic())
            signals = self._signals
            self.cached = await self._tournaments.read(self.cached.state.id)
            self._signals_read = signals
            if (view := self.cached.shared_view()) is not self.view:
                rest = _MERGE_SECONDS + _MERGE_SECONDS_EACH * len(view.whole.entrants)
                self.view, self._rests_until = view, time.monotonic() + rest
                self.number += 1


class Watching:
    def __init__(self, store: Store, tournaments: TournamentRepository) -> None:
        self._store = store
        self._tournaments = tournaments
        self._readers: WeakValueDictionary[str, _SharedReader] = WeakValueDictionary()
        self._pacer = Pacer()

    async def watch(self, request: WatchTournamentRequest, call: Call) -> None:
        cached = await self._tournaments.read(request.tournament_id)
        reader = self._readers.setdefault(
            request.tournament_id, _SharedReader(self._tournaments, cached)
        )
        signals, channel = self._store.signals, keys.tournament_log(request.tournament_id)
        heartbeat, shown = Heartbeat(), None
        sent: Fingerprint | None = None
        beat = partial(_beat_if_due, heartbeat, call)

        def encode() -> tuple[bytes, Fingerprint | None]:
            return encode_view(Actor.of(call), reader.cached, reader.view, request, sent)

        with signals.subscribe(channel, reader.mark_stale), signals.listen(channel) as change:
            while True:
                # That is so at first too, and makes up for any signal that was lost.
                if heartbeat.due:
                    reader.mark_stale()
                await reader.refresh()
                if shown != reader.number:
                    await self._wait_for_turn(request.tournament_id, len(encode()[0]), beat)
                    shown, (response, sent) = reader.number, encode()
                    await heartbeat.reply(call, response)
                await beat()
                await heartbeat.wait(change)

    async def _wait_for_turn(
        self, tournament_id: str, size: int, beat: Callable[[], Awaitable[None]]
    ) -> None:
        turn = asyncio.create_task(self._pacer.wait_for_turn(tournament_id, size))
        try:
            while not (await asyncio.wait([turn], timeout=_HEARTBEAT_CHECK_SECONDS))[0]:
                await beat()
            turn.result()
        finally:
            await stop_task(turn)


async def _beat_if_due(heartbeat: Heartbeat, call: Call) -> None:
    if heartbeat.due:
        await heartbeat.reply(call, WatchTournamentResponse())
