"""Keeps this engine's streams level with what other engines write."""

import asyncio
from itertools import islice

from brewhouse_engine.games.repository import GameListener, GameRepository
from brewhouse_engine.storage.presence import PresenceStore
from brewhouse_engine.streams.subscribers import Subscriber, Subscribers
from brewhouse_server.reasons import ApiError
from brewhouse_server.rpc.heartbeat import SILENCE_SECONDS
from brewhouse_server.store.signals import Signals, Wakeup
from brewhouse_server.tasks import note_step

SWEEP_SECONDS = 5.0

_RETRY_SECONDS = 0.25
_MOST_AT_ONCE = 200


class StreamSync(GameListener):
    def __init__(
        self,
        games: GameRepository,
        subscribers: Subscribers,
        presence: PresenceStore,
        signals: Signals,
    ) -> None:
        self._games = games
        self._by_game = subscribers.by_game
        self._presence = presence
        self._signals = signals
        self._to_recheck: set[str] = set()
        self._wakeup = Wakeup()

    async def follow(self, game_id: str, newcomer: Subscriber | None = None) -> None:
        """Tells the store who watches a game here, and takes in what has happened since."""
        subscribers = self._by_game.get(game_id)
        followed = await self._presence.follow(
            game_id, subscribers.seats_here if subscribers else None
        )
        if subscribers:
            subscribers.set_presence(followed.seats_elsewhere, newcomer)
            game = subscribers.cached.published
            if game is None or game.hash != followed.head_hash:
                await self._games.read(game_id)

    def recheck(self, game_id: str) -> None:
        """Follows it again soon. This waits for nothing, so it works in a cancelled call."""
        self._to_recheck.add(game_id)
        self._wakeup.ring()

    def doubted(self, game_id: str) -> None:
        if game_id in self._by_game:
            self.recheck(game_id)

    async def run(self) -> None:
        with self._signals.subscribe(self._presence.channel, self._on_signal):
            while True:
                note_step()
                await self._wakeup.wait(SWEEP_SECONDS)
                while batch := list(islice(self._to_recheck, _MOST_AT_ONCE)):
                    self._to_recheck.difference_update(batch)
                    if not all(await asyncio.gather(*map(self._try_to_follow, batch))):
                        await asyncio.sleep(_RETRY_SECONDS)

    async def sweep(self) -> None:
        """Sends heartbeats on silent games, and rechecks those games in case a signal was lost."""
        for game_id, subscribers in self._by_game.items():
            subscribers.silent_sweeps += 1
            if subscribers.silent_sweeps * SWEEP_SECONDS > SILENCE_SECONDS:
                subscribers.send_heartbeat()
                self.recheck(game_id)

    def _on_signal(self, game_id: bytes | None) -> None:
        for one in self._by_game if game_id is None else [game_id.decode()]:
            self.doubted(one)

    async def _try_to_follow(self, game_id: str) -> bool:
        try:
            await self.follow(game_id)
        except ApiError:
            self._to_recheck.add(game_id)
            return False
        return True
