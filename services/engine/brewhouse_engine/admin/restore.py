"""Makes the games in a Redis that has been rewound fit to go on. No service may be running."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from brewhouse.v1.log_pb2 import PublicKey
from brewhouse_engine.archive.packing import ArchivedGame
from brewhouse_engine.deployment.facts import ENGINE, GAME_ENDED, SIGNING_KEY
from brewhouse_engine.games.append_plan import ending_news
from brewhouse_engine.games.replay import FOLD_FAILURES, fold_onto
from brewhouse_engine.storage import keys, public_keys
from brewhouse_engine.wiring import Engine
from brewhouse_server.journal import Fact
from brewhouse_server.reasons import ApiError, Code

_GAMES_AT_ONCE = 100


@dataclass
class Recovery:
    ended_in_archive: int = 0
    """Games whose end the backup lacked, and the archive had."""
    marked: int = 0
    lost: int = 0
    """Games that were made after the backup and ended, but are not in the archive."""
    problems: dict[str, str] = field(default_factory=dict)
    """By game id."""


class _ForeignGameError(Exception):
    pass


async def recover(engine: Engine, facts: Sequence[Fact] = ()) -> Recovery:
    """`facts` are those that the journal has, and Redis lacks."""
    ours = [fact for fact in facts if fact.service == ENGINE]
    for key_id, value in (fact.values for fact in ours if fact.kind == SIGNING_KEY):
        await public_keys.publish(engine.store, PublicKey(id=key_id, value=bytes.fromhex(value)))
        await public_keys.set_signer(engine.store, key_id)
    games = _Games(engine, await public_keys.published_key_ids(engine.store))
    await games.recover({fact.values[0] for fact in ours if fact.kind == GAME_ENDED})
    if games.later_signers:
        await public_keys.set_signer(engine.store, max(games.later_signers)[1])
    return games.recovery


class _Games:
    def __init__(self, engine: Engine, key_ids: set[str]) -> None:
        self.recovery = Recovery()
        self.later_signers: list[tuple[int, str]] = []
        """When each key that only the archive knew of sealed a game, and its id."""
        self._engine = engine
        self._key_ids = key_ids

    async def recover(self, ended_in_journal: set[str]) -> None:
        engine = self._engine
        on_shelf = await engine.shelf.game_ids() if engine.shelf else set()
        ended_later = on_shelf | ended_in_journal
        for partition in keys.PARTITIONS:
            ended, unfinished = await engine.indexes.games_in(partition)
            endings = {one for one in ended_later - ended if keys.partition_of(one) is partition}
            await engine.logs.spend(partition, endings - unfinished)
            self.recovery.lost += len(endings - unfinished - on_shelf)
            games = sorted(endings & on_shelf | unfinished)
            for first in range(0, len(games), _GAMES_AT_ONCE):
                batch = games[first : first + _GAMES_AT_ONCE]
                await asyncio.gather(
                    *(self._recover(one, one in on_shelf, one in unfinished) for one in batch)
                )

    async def _recover(self, game_id: str, has_ending: bool, unfinished: bool) -> None:
        engine = self._engine
        if has_ending:
            with self._noting_damage(game_id):
                await self._adopt_ending(game_id, await engine.archived.copy(game_id))
                return
        # A game whose archived ending can't be read has still had its seed revealed.
        if unfinished:
            with self._noting_damage(game_id):
                async with engine.current(game_id) as live:
                    await engine.scribe.mark_restore(live)
                self.recovery.marked += 1

    async def _adopt_ending(self, game_id: str, copy: ArchivedGame) -> None:
        """Its seed is public, so it can't be played again. Ratings and history hear of it anew."""
        engine = self._engine
        first, *rest = copy.entries
        opening = await engine.logs.read(game_id, 1, 1)
        if not copy.names_any_of(self._key_ids) or opening not in ([], [first]):
            raise _ForeignGameError("The archive's copy is another deployment's, and was refused.")
        game = fold_onto(await engine.replayer.start(first), rest)
        for key in copy.keys:
            if key.id not in self._key_ids:
                await public_keys.publish(engine.store, key)
        if (signer := copy.entries[-1].message().seal.key_id) not in self._key_ids:
            self.later_signers.append((game.time_ms, signer))
        await engine.rulesets.keep(game.state.ruleset)
        await engine.logs.retire(game_id, ending_news(game))
        self.recovery.ended_in_archive += 1

    @contextmanager
    def _noting_damage(self, game_id: str) -> Iterator[None]:
        try:
            yield
        except (ApiError, _ForeignGameError, *FOLD_FAILURES) as error:
            if isinstance(error, ApiError) and error.code == Code.UNAVAILABLE:
                raise
            self.recovery.problems.setdefault(game_id, str(error))
