"""The one path by which a game changes: decide, append, and only then tell."""

from collections.abc import Callable
from contextlib import suppress

import structlog

from brewhouse.game.clocks import EntryTime
from brewhouse.game.errors import RefusedError
from brewhouse.game.referee import Referee
from brewhouse.game.signing import SigningKey
from brewhouse_engine import metrics
from brewhouse_engine.clocks.outages import Schedule
from brewhouse_engine.deployment.facts import PlayFacts
from brewhouse_engine.games.append_plan import filing, restore_filing, server_is_to_move
from brewhouse_engine.games.cache import CachedGame
from brewhouse_engine.games.replay import Replayer
from brewhouse_engine.games.views import deadline
from brewhouse_engine.reasons import GameReason, refusal_error
from brewhouse_engine.storage.entries import StoredEntry
from brewhouse_engine.storage.game_logs import GameLogs
from brewhouse_engine.storage.indexes import Indexes
from brewhouse_server.reasons import ApiError

Command = Callable[[Referee, EntryTime], bytes | None]
"""Returns the next entry's payload, or None if there is nothing to do. It may be asked again."""

_MOST_ATTEMPTS = 12

_log = structlog.get_logger()


class GameRepository:
    def __init__(
        self,
        logs: GameLogs,
        replayer: Replayer,
        schedule: Schedule,
        indexes: Indexes,
        key: SigningKey,
        facts: PlayFacts,
    ) -> None:
        self.on_server_to_move: Callable[[CachedGame], None] = lambda _: None
        """Called when an entry leaves the move with a bot or a stand-in."""
        self.on_doubt: Callable[[CachedGame], None] = lambda _: None
        """Called when an entry may or may not have reached the log."""
        self._logs = logs
        self._replayer = replayer
        self._schedule = schedule
        self._indexes = indexes
        self._key = key
        self._facts = facts

    async def write(self, live: CachedGame, command: Command) -> StoredEntry | None:
        """Runs a command on a held game. A clock that has run out gets its timeout first.

        The cached fold is trusted only as far as the append, which checks it. Any other answer is
        given only after a look at the log.
        """
        for _ in range(_MOST_ATTEMPTS):
            seed = live.seed or await self._load_seed(live)
            game = live.game
            at = await self._schedule.moment(game.id, game.time_ms)
            referee = Referee(game, seed)
            overdue = referee.is_overdue(at)
            try:
                entry = await self._append(live, referee, at, _time_out if overdue else command)
            except RefusedError as refusal:
                if await self._replayer.catch_up(live):
                    continue
                raise refusal_error(refusal) from None
            if entry is None and not await self._replayer.catch_up(live):
                return None
            if entry is not None and not overdue:
                return entry
        raise GameReason.GAME_BUSY.error("The game is changing too quickly; try again.")

    async def mark_restore(self, live: CachedGame) -> None:
        """Comes before any timeout, so that no rewound game can end as if it were whole."""
        game, seed = live.game, await self._load_seed(live)
        at, last_hash = await self._schedule.moment(game.id, game.time_ms), game.hash
        live.fold = None
        payload = Referee(game, seed).mark_restore(at)
        entry = StoredEntry(game.version, payload, game.hash)
        if not await self._logs.append(game.id, last_hash, entry, restore_filing(game)):
            raise GameReason.GAME_BUSY.error("A game changed meanwhile; stop every engine.")

    async def _append(
        self, live: CachedGame, referee: Referee, at: EntryTime, command: Command
    ) -> StoredEntry | None:
        game = referee.game
        last_hash, last_phase, last_seat = game.hash, game.phase, game.seat_to_act
        live.fold = None
        try:
            payload = command(referee, at)
        except (RefusedError, ApiError):
            live.fold = game
            raise
        if payload is None:
            live.fold = game
            return None

        # The fold is now ahead of the log, and is put back only when the log has caught up.
        seal = self.seal(game.id, game.version, game.hash) if game.result else b""
        entry = StoredEntry(game.version, payload, game.hash, seal)
        filed = filing(game, last_phase, last_seat, live.audience)
        try:
            if not await self._logs.append(game.id, last_hash, entry, filed):
                self.on_doubt(live)
                return None
        except BaseException:
            self.on_doubt(live)
            raise
        self._facts.played = True
        live.fold, live.head = game, (game.version, game.hash)
        if live.audience.watchers:
            live.audience.show(game, EntryTime(game.time_ms), (entry,))
        if game.result:
            await self._note_end(live)
        elif server_is_to_move(game):
            self.on_server_to_move(live)
        return entry

    def seal(self, game_id: str, version: int, head: bytes) -> bytes:
        return self._key.seal(game_id, version, head).SerializeToString()

    async def _load_seed(self, live: CachedGame) -> bytes:
        seed = None if live.game.result else await self._logs.seed(live.id)
        if seed is None and not live.game.result:
            # The entry that ends a game moves its seed into the log.
            await self._replayer.catch_up(live)
        if result := live.game.result:
            return result.seed
        if seed is None:
            await self._indexes.report_broken(live.id, "Its seed is missing from the store.")
            raise GameReason.LOG_BROKEN.error("The game's seed has been lost.")
        live.seed = seed
        return seed

    async def _note_end(self, live: CachedGame) -> None:
        game = live.game
        _log.info("game ended", game_id=game.id, version=game.version)
        await self._facts.record_ending(game.id)
        # The entry stands either way, and a list clears itself when it is next read.
        with suppress(ApiError):
            await self._indexes.unseat([s.player_id for s in game.seats if s.player_id], game.id)


def _time_out(referee: Referee, at: EntryTime) -> bytes:
    metrics.DEADLINE_LATENESS.observe((at.time_ms - deadline(referee.game, at)) / 1000)
    return referee.time_out(at)
