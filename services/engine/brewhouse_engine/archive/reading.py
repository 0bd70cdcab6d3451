"""Reads archived games."""

import asyncio
from collections import OrderedDict

from brewhouse_engine.archive.files import ArchiveFiles
from brewhouse_engine.archive.packing import ArchivedGame, unpack
from brewhouse_engine.deployment.files import read_label
from brewhouse_engine.reasons import GameReason
from brewhouse_engine.storage.entries import StoredEntry
from brewhouse_engine.storage.rulesets import Rulesets

# One call reads a log several times, and a person who steps through a replay makes many calls.
_REMEMBERED_GAMES = 100


class ArchivedGames:
    def __init__(self, archive: ArchiveFiles | None, rulesets: Rulesets) -> None:
        self._archive = archive
        self._rulesets = rulesets
        self._recent: OrderedDict[str, list[StoredEntry]] = OrderedDict()

    async def entries(self, game_id: str) -> list[StoredEntry]:
        """The log of a game that Redis lists as archived."""
        if game_id in self._recent:
            self._recent.move_to_end(game_id)
            return self._recent[game_id]
        entries = self._recent[game_id] = (await self.copy(game_id)).entries
        if len(self._recent) > _REMEMBERED_GAMES:
            self._recent.popitem(last=False)
        return entries

    async def copy(self, game_id: str) -> ArchivedGame:
        archive = self._archive
        data = await archive.read(game_id) if archive else None
        if data is None and archive and await read_label(archive.place):
            raise GameReason.ARCHIVED_GAME_LOST.error("The game's file is gone from the archive.")
        if data is None:
            raise GameReason.ARCHIVE_UNAVAILABLE.error("The archive that has the game is not here.")
        copy = await asyncio.to_thread(unpack, data)
        if copy is None or copy.game_id != game_id:
            raise GameReason.LOG_BROKEN.error("The game's copy in the archive is damaged.")
        # Redis may have been restored from before the ruleset's first game.
        self._rulesets.learn(copy.ruleset_content)
        return copy
