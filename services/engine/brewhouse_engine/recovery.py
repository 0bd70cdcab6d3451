"""Makes the games in a Redis that has been rewound fit to go on. No service may be running."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from brewhouse.record.referee import Moment, Referee
from brewhouse.runtime.reasons import ApiError, Code
from brewhouse_engine.engine import Engine
from brewhouse_engine.filing import ending_news
from brewhouse_engine.replay import FOLD_FAILURES, fold_onto
from brewhouse_engine.storage import keys

_GAMES_AT_ONCE = 100


@dataclass
class Recovery:
    ended_in_archive: int = 0
    """Games whose end the backup lacked, and the archive had."""
    marked: int = 0
    problems: dict[str, str] = field(default_factory=dict)
    """By game id."""


async def recover(engine: Engine) -> Recovery:
    engine.scribe.on_server_to_move = lambda _: None
    recovery = Recovery()
    on_shelf = await engine.shelf.game_ids() if engine.shelf else set()
    for partition in keys.PARTITIONS:
        ended, unfinished = await engine.indexes.games_in(partition)
        endings = {one for one in on_shelf - ended if keys.partition_of(one) is partition}
        games = sorted(endings | unfinished)
        for first in range(0, len(games), _GAMES_AT_ONCE):
            batch = games[first : first + _GAMES_AT_ONCE]
            await asyncio.gather(
                *(_recover(engine, one, one in endings, recovery) for one in batch)
            )
    return recovery


async def _recover(engine: Engine, game_id: str, has_ending: bool, recovery: Recovery) -> None:
    if has_ending:
        with _noting_damage(game_id, recovery):
            await _adopt_ending(engine, game_id)
            recovery.ended_in_archive += 1
            return
    # A game whose archived ending can't be read has still had its seed revealed.
    with _noting_damage(game_id, recovery):
        async with engine.current(game_id) as live:
            marked = await engine.scribe.write(live, _mark)
        recovery.marked += marked is not None


@contextmanager
def _noting_damage(game_id: str, recovery: Recovery) -> Iterator[None]:
    try:
        yield
    except (ApiError, *FOLD_FAILURES) as error:
        if isinstance(error, ApiError) and error.code == Code.UNAVAILABLE:
            raise
        recovery.problems.setdefault(game_id, str(error))


async def _adopt_ending(engine: Engine, game_id: str) -> None:
    """Its seed is public, so it can't be played again. Ratings and history hear of it anew."""
    first, *rest = await engine.archived.entries(game_id)
    game = fold_onto(await engine.replayer.start(first), rest)
    await engine.rulesets.keep(game.state.ruleset)
    await engine.logs.retire(game_id, ending_news(game))


def _mark(referee: Referee, at: Moment) -> bytes | None:
    return None if referee.game.result else referee.mark_restore(at)
