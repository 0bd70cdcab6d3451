"""Makes the games in a Redis that has been rewound fit to go on. No service may be running."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from brewhouse.game.referee import Referee
from brewhouse_engine.archive.files import ArchiveFiles
from brewhouse_engine.archive.packing import ArchivedGame
from brewhouse_engine.archive.reading import ArchivedGames
from brewhouse_engine.deployment.facts import ENGINE, GAME_ENDED, GAME_MADE, SIGNING_KEY, key_in
from brewhouse_engine.games.append_plan import ending_news
from brewhouse_engine.games.replay import FOLD_FAILURES, replay
from brewhouse_engine.games.repository import GameRepository
from brewhouse_engine.storage import keys
from brewhouse_engine.storage.game_logs import GameLogs
from brewhouse_engine.storage.indexes import Indexes
from brewhouse_engine.storage.public_keys import PublicKeys
from brewhouse_engine.storage.rulesets import Rulesets
from brewhouse_server.journal import Fact
from brewhouse_server.reasons import ApiError, Code

_GAMES_AT_ONCE = 100


@dataclass
class RestoredGames:
    ended_in_archive: int = 0
    """Games whose end the backup lacked, and the archive had."""
    marked: int = 0
    lost: int = 0
    """Games that were made after the backup and ended, but are not in the archive."""
    problems: dict[str, str] = field(default_factory=dict)
    """By game id."""


class _ForeignGameError(Exception):
    pass


@dataclass
class GameRestorer:
    """It runs once."""

    games: GameRepository
    logs: GameLogs
    indexes: Indexes
    rulesets: Rulesets
    public_keys: PublicKeys
    archive: ArchiveFiles | None
    archived: ArchivedGames

    _restored: RestoredGames = field(default_factory=RestoredGames)
    _key_ids: set[str] = field(default_factory=set)
    _later_signers: list[tuple[int, str]] = field(default_factory=list)
    """When each key that only the archive knew of sealed a game, and its id."""

    async def restore(self, facts: Sequence[Fact] = ()) -> RestoredGames:
        """`facts` are those that the journal has, and Redis lacks."""
        ours = [fact for fact in facts if fact.service == ENGINE]
        for key in (key_in(fact) for fact in ours if fact.kind == SIGNING_KEY):
            await self.public_keys.publish(key)
            await self.public_keys.set_signer(key.id)
        self._key_ids = await self.public_keys.ids()
        archived = await self.archive.game_ids() if self.archive else set()
        ended_later = archived | {fact.values[0] for fact in ours if fact.kind == GAME_ENDED}
        made_later = {fact.values[0] for fact in ours if fact.kind == GAME_MADE}
        for partition in keys.PARTITIONS:
            ended, unfinished = await self.indexes.games_in(partition)
            endings = {one for one in ended_later - ended if keys.partition_of(one) is partition}
            begun = {one for one in made_later - ended if keys.partition_of(one) is partition}
            await self.logs.spend(partition, (endings | begun) - unfinished)
            self._restored.lost += len(endings - unfinished - archived)
            games = sorted(endings & archived | unfinished)
            for first in range(0, len(games), _GAMES_AT_ONCE):
                batch = games[first : first + _GAMES_AT_ONCE]
                await asyncio.gather(
                    *(self._restore(one, one in archived, one in unfinished) for one in batch)
                )
        if self._later_signers:
            await self.public_keys.set_signer(max(self._later_signers)[1])
        return self._restored

    async def _restore(self, game_id: str, has_ending: bool, unfinished: bool) -> None:
        if has_ending:
            with self._noting_damage(game_id):
                await self._adopt_ending(game_id, await self.archived.copy(game_id))
                return
        # A game whose archived ending can't be read has still had its seed revealed.
        if unfinished:
            with self._noting_damage(game_id):
                # Before any timeout, so that no rewound game can end as if it were whole.
                await self.games.change(game_id, Referee.mark_restore, timeout_first=False)
                self._restored.marked += 1

    async def _adopt_ending(self, game_id: str, copy: ArchivedGame) -> None:
        """Its seed is public, so it can't be played again. Ratings and history hear of it anew."""
        first = await self.logs.read(game_id, 1, 1)
        if not copy.names_any_of(self._key_ids) or first not in ([], copy.entries[:1]):
            raise _ForeignGameError("The archive's copy is another deployment's, and was refused.")
        game = await replay(copy.entries, self.rulesets)
        for key in copy.keys:
            await self.public_keys.publish(key)
        if (signer := copy.entries[-1].message().seal.key_id) not in self._key_ids:
            self._later_signers.append((game.time_ms, signer))
        await self.rulesets.keep(game.state.ruleset)
        await self.logs.retire(game_id, ending_news(game))
        self._restored.ended_in_archive += 1

    @contextmanager
    def _noting_damage(self, game_id: str) -> Iterator[None]:
        try:
            yield
        except (ApiError, _ForeignGameError, *FOLD_FAILURES) as error:
            if isinstance(error, ApiError) and error.code == Code.UNAVAILABLE:
                raise
            self._restored.problems.setdefault(game_id, str(error))
