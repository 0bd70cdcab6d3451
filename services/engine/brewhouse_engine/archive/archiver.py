"""Moves finished games from Redis to the archive."""

import asyncio

import structlog

from brewhouse.game.game import creation_of
from brewhouse_engine import metrics
from brewhouse_engine.archive.files import ArchiveFiles
from brewhouse_engine.archive.packing import ArchivedGame, pack, unpack
from brewhouse_engine.games.replay import FOLD_FAILURES
from brewhouse_engine.storage import keys
from brewhouse_engine.storage.public_keys import published_keys
from brewhouse_engine.wiring import Engine
from brewhouse_server.reasons import ApiError

ARCHIVE_SECONDS = 2.0

_GAMES_PER_PARTITION = 4
_LEASE_MS = 120_000

_log = structlog.get_logger()


class Archiver:
    """Each step can be repeated, so a game whose archiver dies is simply taken again."""

    def __init__(self, engine: Engine, shelf: ArchiveFiles) -> None:
        self._engine = engine
        self._shelf = shelf

    async def step(self) -> bool:
        """Says whether more games may be waiting."""
        engine, more = self._engine, False
        for partition in keys.PARTITIONS:
            cutoff = engine.clock() - engine.settings.archive_after_seconds * 1000
            due = await engine.logs.lease_finished(
                partition, cutoff, _LEASE_MS, _GAMES_PER_PARTITION
            )
            for game_id in due:
                try:
                    problem = await self._archive(game_id)
                except (ApiError, *FOLD_FAILURES) as error:
                    problem = str(error)
                metrics.ARCHIVINGS.labels("failed" if problem else "archived").inc()
                if problem:
                    _log.error("game stays in redis", game_id=game_id, problem=problem)
            more |= len(due) == _GAMES_PER_PARTITION
        return more

    async def _archive(self, game_id: str) -> str | None:
        """Returns why the game can't leave Redis, if it can't."""
        engine = self._engine
        entries = await engine.logs.read(game_id)
        if not entries or not entries[-1].seal:
            return "Its log has no end."
        ruleset = await engine.rulesets.with_hash(creation_of(entries[0].payload).ruleset_hash)
        if ruleset is None:
            return "Its ruleset is missing."

        await engine.ownership.require_own_archive()
        # A whole copy is never overwritten. If it differs, it is an ending that players have seen.
        copy = await self._read_copy(game_id)
        if copy is None:
            public_keys = await published_keys(engine.store, engine.key)
            await self._shelf.write(
                game_id, await asyncio.to_thread(pack, ruleset, entries, public_keys)
            )
            copy = await self._read_copy(game_id)
        if copy is None or (copy.ruleset_content, copy.entries) != (ruleset.content, entries):
            return "The archive's copy is not the same as its log."
        # The volume may have gone while the file was written.
        await engine.ownership.require_own_archive()
        await engine.logs.retire(game_id)
        return None

    async def _read_copy(self, game_id: str) -> ArchivedGame | None:
        data = await self._shelf.read(game_id)
        return None if data is None else await asyncio.to_thread(unpack, data)
