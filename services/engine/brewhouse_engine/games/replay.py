"""Folds entries into a game, a few at a time, so that a long log holds up no move."""

import asyncio
from collections.abc import AsyncIterator, Sequence

from brewhouse.game.errors import BrokenLogError, UnknownLogError
from brewhouse.game.game import Game, creation_of
from brewhouse.rules import RulesetError
from brewhouse_engine.storage.entries import StoredEntry
from brewhouse_engine.storage.rulesets import Rulesets

FOLD_FAILURES = (BrokenLogError, UnknownLogError, RulesetError)

_ENTRIES_AT_ONCE = 16


async def replay(entries: Sequence[StoredEntry], rulesets: Rulesets) -> Game:
    """The game after a log's first entries."""
    first = entries[0]
    ruleset = await rulesets.with_hash(creation_of(first.payload).ruleset_hash)
    if ruleset is None:
        raise BrokenLogError("Its ruleset is missing from the store.")
    return await fold(_checked(Game(first.payload, ruleset), first), entries[1:])


async def fold(game: Game, entries: Sequence[StoredEntry]) -> Game:
    """A copy of `game`, after `entries`."""
    game = game.copy()
    for count, entry in enumerate(entries, 1):
        game.apply(entry.payload)
        _checked(game, entry)
        if count % _ENTRIES_AT_ONCE == 0:
            await asyncio.sleep(0)
    return game


async def each_version(entries: Sequence[StoredEntry], rulesets: Rulesets) -> AsyncIterator[Game]:
    """The game after each of a log's entries."""
    yield (game := await replay(entries[:1], rulesets))
    for entry in entries[1:]:
        yield (game := await fold(game, [entry]))
        await asyncio.sleep(0)


def _checked(game: Game, entry: StoredEntry) -> Game:
    if (game.version, game.hash) != (entry.version, entry.hash):
        raise BrokenLogError(f"Entry {entry.version} does not have the hash that was stored.")
    return game
