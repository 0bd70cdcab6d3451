"""Keeps this engine's streams level with what other engines write."""

import asyncio
from itertools import islice

from brewhouse_engine.games.cache import Cache, CachedGame
from brewhouse_engine.games.replay import Replayer
from brewhouse_engine.storage.presence import PresenceStore
from brewhouse_engine.streams.subscribers import Subscriber
from brewhouse_server.reasons import ApiError, Code
from brewhouse_server.store.signals import Signals, Wakeup

SWEEP_SECONDS = 5.0

_SWEEPS_BEFORE_HEARTBEAT = 4
_RETRY_SECONDS = 0.25
_MOST_AT_ONCE = 200


class StreamSync:
    def __init__(
        self, cache: Cache, replayer: Replayer, followers: PresenceStore, signals: Signals
    ) -> None:
        self._cache = cache
        self._replayer = replayer
        self._followers = followers
        self._signals = signals
        self._followed: dict[str, CachedGame] = {}
        self._doubtful: set[str] = set()
        self._wakeup = Wakeup()

    def leave(self, live: CachedGame, watcher: Subscriber) -> None:
        """It waits for nothing, so it works in a call that has been cancelled."""
        was_watching = watcher in live.audience.watchers
        live.audience.remove(watcher)
        if was_watching and live.fold and live.fold.result:
            # The entry that ends a game deletes its followers.
            self._followed.pop(live.id, None)
            live.give_way_if_done()
        elif watcher.outlook.seat is not None or not live.audience.watchers:
            self.doubt(live)

    async def follow(self, live: CachedGame, newcomer: Subscriber | None = None) -> None:
        """Tells the store who watches a held game here, and takes in what has happened since."""
        audience = live.audience
        if not audience.watchers:
            await self._followers.follow(live.id, None)
            self._followed.pop(live.id, None)
            return
        self._followed[live.id] = live
        followed = await self._followers.follow(live.id, audience.seats_here)
        audience.set_presence(followed.seats_elsewhere, newcomer)
        if followed.head_hash != live.head[1]:
            await self._replayer.catch_up(live)

    def doubt(self, live: CachedGame) -> None:
        """Has the game compared with its log soon, if it is followed."""
        self._on_signal(live.id.encode())

    async def run(self) -> None:
        with self._signals.subscribe(self._followers.channel, self._on_signal):
            while True:
                await self._wakeup.wait(SWEEP_SECONDS)
                while self._doubtful:
                    batch = list(islice(self._doubtful, _MOST_AT_ONCE))
                    self._doubtful.difference_update(batch)
                    if not all(await asyncio.gather(*map(self._refresh, batch))):
                        await asyncio.sleep(_RETRY_SECONDS)

    async def sweep(self) -> None:
        """Sends heartbeats on silent games, and checks those games in case a signal was lost."""
        for live in self._followed.values():
            live.audience.silent_sweeps += 1
            if live.audience.silent_sweeps >= _SWEEPS_BEFORE_HEARTBEAT:
                live.audience.send_heartbeat()
                self.doubt(live)

    def _on_signal(self, game_id: bytes | None) -> None:
        changed = self._followed.keys() if game_id is None else {game_id.decode()}
        self._doubtful.update(one for one in changed if one in self._followed)
        self._wakeup.ring()

    async def _refresh(self, game_id: str) -> bool:
        async with self._cache.hold(game_id) as live:
            try:
                await self.follow(live)
            except ApiError as error:
                if error.code == Code.NOT_FOUND:
                    live.audience.dismiss(error)
                self._doubtful.add(game_id)
                return False
        return True
