"""The one owner of games: it reads them from their logs, and is the only path to an append."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

import structlog

from brewhouse.game.chain import GENESIS, chain_hash
from brewhouse.game.clocks import EntryTime
from brewhouse.game.errors import RefusedError, UnknownLogError
from brewhouse.game.game import Game, creation_of
from brewhouse.game.referee import Referee, call_off_broken
from brewhouse.game.signing import SigningKey
from brewhouse.v1.log_pb2 import EntryContent, Result
from brewhouse_engine import metrics
from brewhouse_engine.clocks.outages import Outages
from brewhouse_engine.deployment.facts import PlayFacts
from brewhouse_engine.games.append_plan import AppendPlanner
from brewhouse_engine.games.cache import Cache, CachedGame
from brewhouse_engine.games.replay import FOLD_FAILURES, fold, replay
from brewhouse_engine.games.views import deadline
from brewhouse_engine.reasons import GameReason, game_not_found, refusal_error
from brewhouse_engine.storage.entries import StoredEntry
from brewhouse_engine.storage.game_logs import AppendPlan, GameLogs, Milestone
from brewhouse_engine.storage.indexes import Indexes
from brewhouse_engine.storage.rulesets import Rulesets
from brewhouse_server.reasons import ApiError

Command = Callable[[Referee, EntryTime], object]
"""Has the referee make its entries, if any. All are written, or none. It may be run again."""

_MOST_ATTEMPTS = 12
_HITS, _MISSES = map(metrics.CACHE_LOOKUPS.labels, ("hit", "miss"))

_log = structlog.get_logger()


class Change(NamedTuple):
    game: Game
    entries: Sequence[StoredEntry]
    """Empty if the command had nothing to do."""


class GameListener:
    """Hears what happens to games. None of these may wait."""

    def published(self, game: Game, entries: Sequence[StoredEntry], at: EntryTime) -> None:
        """`entries` have brought the game here from the version that was last published."""

    def appended(self, game: Game) -> None:
        """This engine wrote the game's latest entry."""

    def lost(self, game_id: str, error: ApiError) -> None:
        """What was last published can't be followed any further."""

    def doubted(self, game_id: str) -> None:
        """The log may have an entry that was not published."""


class GameRepository:
    """Only writers take a game's lock. They work on a copy, and publish it once it is safe."""

    def __init__(
        self,
        cache: Cache,
        logs: GameLogs,
        rulesets: Rulesets,
        indexes: Indexes,
        outages: Outages,
        planner: AppendPlanner,
        facts: PlayFacts,
        key: SigningKey,
    ) -> None:
        self.listeners: list[GameListener] = []
        self._cache = cache
        self._logs = logs
        self._rulesets = rulesets
        self._indexes = indexes
        self._outages = outages
        self._planner = planner
        self._facts = facts
        self._key = key

    async def read(self, game_id: str, *, fresh: bool = True) -> CachedGame:
        """The game, level with its log. If the log does not fold, its `game` raises why.

        Before a change, it need not be `fresh`, since the append checks the log's head itself.
        """
        with self._cache.place_of(game_id) as cached:
            if fresh or cached.published is None:
                await self._catch_up(cached)
            return cached

    async def read_at(self, game_id: str, version: int) -> Game:
        """An earlier version of a game whose log is known to fold."""
        if not (entries := await self._logs.read(game_id, last=version)):
            raise game_not_found()
        return await replay(entries, self._rulesets)

    async def create(self, game: Game, payload: bytes) -> bool:
        """False if the game is there already, or its seed is not."""
        plan = self._planner.for_creation(game)
        made = bool(await self._append(game.id, 1, GENESIS, [payload], plan))
        if made and game.create.tournament_id:
            await self._facts.note_making(game.id)
        return made

    async def change(
        self,
        game_id: str,
        command: Command,
        arrival_ms: int | None = None,
        *,
        timeout_first: bool = True,
    ) -> Change:
        """Runs a command as of its arrival. A clock that has run out gets its timeout first."""
        with self._cache.place_of(game_id) as cached:
            async with cached.write_lock:
                for _ in range(_MOST_ATTEMPTS):
                    if change := await self._try(cached, command, arrival_ms, timeout_first):
                        return change
        raise GameReason.GAME_BUSY.error("The game is changing too quickly; try again.")

    async def call_off_unreadable(self, game_id: str, now_ms: int) -> Result:
        """Ends a game whose log does not fold, or whose seed is lost."""
        entries = await self._logs.read(game_id)
        if (last := entries[-1]).seal:
            return EntryContent.FromString(last.payload).result
        version = last.version + 1
        payload = call_off_broken(version, now_ms, await self._logs.seed(game_id) or b"")
        result = EntryContent.FromString(payload).result
        plan = self._planner.for_unreadable(game_id, entries[0].payload, version, now_ms, result)
        if not await self._append(game_id, version, last.hash, [payload], plan):
            raise GameReason.GAME_BUSY.error("The game has just changed; try again.")
        for listener in self.listeners:
            listener.doubted(game_id)
        await self._note_end(game_id, [])
        return result

    async def _try(
        self, cached: CachedGame, command: Command, arrival_ms: int | None, timeout_first: bool
    ) -> Change | None:
        """None means to decide again.

        The published game is trusted only as far as the append, which checks it. Any other answer
        is given only after a look at the log.
        """
        seed = cached.seed or await self._load_seed(cached)
        before = cached.game
        at = await self._outages.entry_time(before, arrival_ms)
        referee = Referee(game := before.copy(), seed)
        overdue = timeout_first and referee.is_overdue(at)
        try:
            (_time_out if overdue else command)(referee, at)
        except RefusedError as refusal:
            if await self._catch_up(cached) is not before:
                return None
            raise refusal_error(refusal) from None
        if not referee.payloads:
            return Change(before, ()) if await self._catch_up(cached) is before else None

        plan = self._planner.for_change(before, game)
        entries = await self._append(
            game.id, before.version + 1, before.hash, referee.payloads, plan
        )
        if not entries:
            await self._catch_up(cached)
            return None
        _HITS.inc()
        self._publish(cached, game, entries, EntryTime(game.time_ms))
        for listener in self.listeners:
            listener.appended(game)
        if game.result:
            await self._note_end(game.id, [seat.player_id for seat in game.seats])
        return None if overdue else Change(game, entries)

    async def _append(
        self,
        game_id: str,
        first_version: int,
        previous_hash: bytes,
        payloads: Sequence[bytes],
        plan: AppendPlan,
    ) -> list[StoredEntry]:
        """Empty if another entry got there first."""
        entries, head = [], previous_hash
        for version, payload in enumerate(payloads, first_version):
            head = chain_hash(head, payload)
            entries.append(StoredEntry(version, payload, head))
        if plan.milestone is Milestone.ENDED:
            if not plan.news:
                raise ValueError("Nobody would hear of this ending.")
            seal = self._key.seal(game_id, version, head).SerializeToString()
            entries[-1] = StoredEntry(version, payload, head, seal)
        try:
            if not await self._logs.append(game_id, previous_hash, entries, plan):
                return []
        except BaseException:
            for listener in self.listeners:
                listener.doubted(game_id)
            raise
        self._facts.played = True
        return entries

    def _publish(
        self, cached: CachedGame, game: Game, entries: Sequence[StoredEntry], at: EntryTime
    ) -> None:
        """A reader and the writer may both bring the same entry, and the second is ignored."""
        known = cached.published.version if cached.published else 0
        if unseen := [entry for entry in entries if entry.version > known]:
            cached.published = game
            for listener in self.listeners:
                listener.published(game, unseen, at)

    async def _catch_up(self, cached: CachedGame) -> Game | None:
        """Publishes whatever the log has gained, and returns the published game."""
        while True:
            if (known := cached.published) is not None:
                entries = await self._logs.read(cached.id, known.version)
                if entries and entries[0].hash == known.hash:
                    _HITS.inc()
                    if cached.published and entries[-1].version > cached.published.version:
                        await self._fold_and_publish(cached, known, entries[1:])
                    return cached.published
            async with cached.replay_lock:
                if cached.published is known:
                    await self._replay(cached)
                    return cached.published

    async def _replay(self, cached: CachedGame) -> None:
        """The game is not in memory, or after a rewind, its log has gone another way."""
        _MISSES.inc()
        started = time.perf_counter()
        if cached.published:
            gone = GameReason.AHEAD_OF_LOG.error("The log no longer has what you were sent.")
            self._discard(cached, gone)
        cached.problem = None
        if not (entries := await self._logs.read(cached.id)):
            raise game_not_found()
        await self._fold_and_publish(cached, None, entries)
        metrics.REPLAY_DURATION.observe(time.perf_counter() - started)

    async def _fold_and_publish(
        self, cached: CachedGame, known: Game | None, entries: Sequence[StoredEntry]
    ) -> None:
        try:
            if known is None:
                cached.create = creation_of(entries[0].payload)
            game = await (fold(known, entries) if known else replay(entries, self._rulesets))
        except FOLD_FAILURES as failure:
            if isinstance(failure, UnknownLogError):
                cached.problem = GameReason.LOG_TOO_NEW.error(
                    "This engine is too old for the game."
                )
            else:
                cached.problem = GameReason.LOG_BROKEN.error("The game's log can't be replayed.")
            self._discard(cached, cached.problem)
            _log.error("game does not replay", game_id=cached.id, problem=str(failure))
            if not entries[-1].seal:
                await self._indexes.report_broken(cached.id, str(failure))
        else:
            self._publish(cached, game, entries, await self._outages.entry_time(game))

    def _discard(self, cached: CachedGame, error: ApiError) -> None:
        cached.published = cached.seed = None
        for listener in self.listeners:
            listener.lost(cached.id, error)

    async def _load_seed(self, cached: CachedGame) -> bytes:
        seed = await self._logs.seed(cached.id)
        # The entry that ends a game moves its seed into the log.
        if seed is None or cached.published is None:
            await self._catch_up(cached)
        if result := cached.game.result:
            return result.seed
        if seed is None:
            await self._indexes.report_broken(cached.id, "Its seed is missing from the store.")
            raise GameReason.LOG_BROKEN.error("The game's seed has been lost.")
        cached.seed = seed
        return seed

    async def _note_end(self, game_id: str, player_ids: list[str]) -> None:
        _log.info("game ended", game_id=game_id)
        await self._facts.record_ending(game_id)
        # The entry stands either way, and a list clears itself when it is next read.
        with suppress(ApiError):
            await self._indexes.unseat(filter(None, player_ids), game_id)


def _time_out(referee: Referee, at: EntryTime) -> None:
    metrics.DEADLINE_LATENESS.observe((at.time_ms - deadline(referee.game, at)) / 1000)
    referee.time_out(at)
