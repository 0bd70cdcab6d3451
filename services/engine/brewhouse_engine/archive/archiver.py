"""Moves finished games from Redis to the archive."""

import asyncio
from dataclasses import dataclass

import structlog

from brewhouse.game.game import creation_of
from brewhouse_engine import metrics
from brewhouse_engine.archive.files import ArchiveFiles
from brewhouse_engine.archive.packing import ArchivedGame, pack, unpack
from brewhouse_engine.deployment.ownership import Ownership
from brewhouse_engine.games.replay import FOLD_FAILURES
from brewhouse_engine.storage import keys
from brewhouse_engine.storage.game_logs import GameLogs
from brewhouse_engine.storage.public_keys import PublicKeys
from brewhouse_engine.storage.rulesets import Rulesets
from brewhouse_server.clock import Clock
from brewhouse_server.reasons import ApiError
from brewhouse_server.telemetry.logging import current_game_id

ARCHIVE_SECONDS = 2.0

_GAMES_PER_PARTITION = 4
_LEASE_MS = 120_000

_log = structlog.get_logger()


@dataclass
class Archiver:
    """Each step can be repeated, so a game whose archiver dies is simply taken again."""

    archive: ArchiveFiles
    logs: GameLogs
    rulesets: Rulesets
    public_keys: PublicKeys
    ownership: Ownership
    clock: Clock
    after_seconds: int

    async def step(self) -> bool:
        """Says whether more games may be waiting."""
        more = False
        for partition in keys.PARTITIONS:
            cutoff = self.clock() - self.after_seconds * 1000
            due = await self.logs.lease_finished(partition, cutoff, _LEASE_MS, _GAMES_PER_PARTITION)
            for game_id in due:
                current_game_id.set(game_id)
                try:
                    problem = await self._archive(game_id)
                except (ApiError, *FOLD_FAILURES) as error:
                    problem = str(error)
                current_game_id.set("")
                metrics.ARCHIVINGS.labels("failed" if problem else "archived").inc()
                if problem:
                    _log.error("game stays in redis", game_id=game_id, problem=problem)
            more |= len(due) == _GAMES_PER_PARTITION
        return more

    async def _archive(self, game_id: str) -> str | None:
        """Returns why the game can't leave Redis, if it can't."""
        entries = await self.logs.read(game_id)
        if not entries or not entries[-1].seal:
            return "Its log has no end."
        ruleset = await self.rulesets.with_hash(creation_of(entries[0].payload).ruleset_hash)
        if ruleset is None:
            return "Its ruleset is missing."

        await self.ownership.require_own_archive()
        # A whole copy is never overwritten. If it differs, it is an ending that players have seen.
        copy = await self._read_copy(game_id)
        if copy is None:
            public_keys = await self.public_keys.all()
            await self.archive.write(
                game_id, await asyncio.to_thread(pack, ruleset, entries, public_keys)
            )
            copy = await self._read_copy(game_id)
        if copy is None or (copy.ruleset_content, copy.entries) != (ruleset.content, entries):
            return "The archive's copy is not the same as its log."
        # The volume may have gone while the file was written.
        await self.ownership.require_own_archive()
        await self.logs.retire(game_id)
        return None

    async def _read_copy(self, game_id: str) -> ArchivedGame | None:
        data = await self.archive.read(game_id)
        return None if data is None else await asyncio.to_thread(unpack, data)
