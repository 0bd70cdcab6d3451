"""Rebuilds games from their logs."""

import time
from collections.abc import Iterable, Sequence

import structlog

from brewhouse.game.errors import BrokenLogError, UnknownLogError
from brewhouse.game.game import Game, creation_of
from brewhouse.rules import RulesetError
from brewhouse_engine import metrics
from brewhouse_engine.clocks.outages import Schedule
from brewhouse_engine.games.cache import CachedGame
from brewhouse_engine.reasons import GameReason, game_not_found
from brewhouse_engine.storage.entries import StoredEntry
from brewhouse_engine.storage.game_logs import GameLogs
from brewhouse_engine.storage.indexes import Indexes
from brewhouse_engine.storage.rulesets import Rulesets

FOLD_FAILURES = (BrokenLogError, UnknownLogError, RulesetError)

_log = structlog.get_logger()


class Replayer:
    def __init__(
        self, logs: GameLogs, rulesets: Rulesets, schedule: Schedule, indexes: Indexes
    ) -> None:
        self._logs = logs
        self._rulesets = rulesets
        self._schedule = schedule
        self._indexes = indexes

    async def catch_up(self, live: CachedGame) -> bool:
        """Brings a held game, and its audience, level with the log. Says whether that changed it.

        If the log does not fold, `live.game` raises why.
        """
        game = live.fold
        if game is not None:
            entries = await self._logs.read(live.id, game.version)
            if entries and entries[0].hash == game.hash:
                metrics.CACHE_LOOKUPS.labels("hit").inc()
                if len(entries) > 1:
                    await self._fold_and_show(live, game, entries[1:])
                return len(entries) > 1
        metrics.CACHE_LOOKUPS.labels("miss").inc()
        started = time.perf_counter()
        live.fold = live.problem = live.seed = None
        entries = await self._logs.read(live.id)
        version, seen_hash = live.head
        if version and (len(entries) < version or entries[version - 1].hash != seen_hash):
            gone = GameReason.AHEAD_OF_LOG.error("The log no longer has what you were sent.")
            live.audience.dismiss(gone)
        if not entries:
            raise game_not_found()
        await self._fold_and_show(live, None, entries)
        metrics.REPLAY_DURATION.observe(time.perf_counter() - started)
        return True

    async def at_version(self, game_id: str, version: int) -> Game:
        """A private fold of the first entries of a log that is known to be good."""
        entries = await self._logs.read(game_id, last=version)
        if not entries:
            raise game_not_found()
        return fold_onto(await self.start(entries[0]), entries[1:])

    async def start(self, first: StoredEntry) -> Game:
        ruleset = await self._rulesets.with_hash(creation_of(first.payload).ruleset_hash)
        if ruleset is None:
            raise BrokenLogError("Its ruleset is missing from the store.")
        game = Game(first.payload, ruleset)
        _check_hash(game, first)
        return game

    async def _fold_and_show(
        self, live: CachedGame, game: Game | None, entries: Sequence[StoredEntry]
    ) -> None:
        # Until the audience has been shown the result, a cancellation must leave no fold behind.
        live.fold = None
        try:
            if game is None:
                live.create = creation_of(entries[0].payload)
                game = fold_onto(await self.start(entries[0]), entries[1:])
            else:
                fold_onto(game, entries)
        except FOLD_FAILURES as failure:
            await self._report(live, failure, ended=bool(entries[-1].seal))
            return
        unseen = [entry for entry in entries if entry.version > live.head[0]]
        if unseen and live.audience.watchers:
            live.audience.show(game, await self._schedule.moment(game.id, game.time_ms), unseen)
        live.fold, live.head = game, (game.version, game.hash)

    async def _report(self, live: CachedGame, failure: Exception, ended: bool) -> None:
        if isinstance(failure, UnknownLogError):
            live.problem = GameReason.LOG_TOO_NEW.error("This engine is too old for the game.")
        else:
            live.problem = GameReason.LOG_BROKEN.error("The game's log can't be replayed.")
        live.audience.dismiss(live.problem)
        _log.error("game does not replay", game_id=live.id, problem=str(failure))
        if not ended:
            await self._indexes.report_broken(live.id, str(failure))


def fold_onto(game: Game, entries: Iterable[StoredEntry]) -> Game:
    for entry in entries:
        game.apply(entry.payload)
        _check_hash(game, entry)
    return game


def _check_hash(game: Game, entry: StoredEntry) -> None:
    if (game.version, game.hash) != (entry.version, entry.hash):
        raise BrokenLogError(f"Entry {entry.version} does not have the hash that was stored.")
