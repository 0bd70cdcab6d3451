"""The rulesets on offer, and every ruleset that a game has ever pinned."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from brewhouse.rules import Ruleset, builtin_rulesets, load_ruleset, ruleset_from_content
from brewhouse_engine.reasons import GameReason
from brewhouse_engine.storage import keys
from brewhouse_server.store import Store


def offered_rulesets(files: Iterable[str]) -> dict[str, Ruleset]:
    loaded = (load_ruleset(Path(file)) for file in files)
    return {**builtin_rulesets(), **{ruleset.name: ruleset for ruleset in loaded}}


class Rulesets:
    def __init__(self, store: Store, offered: dict[str, Ruleset]) -> None:
        self.offered = offered
        self._store = store
        self._by_hash = {ruleset.hash: ruleset for ruleset in offered.values()}

    async def keep(self, ruleset: Ruleset) -> None:
        """Checked for every game, since Redis may have been restored under a running engine."""
        key = keys.ruleset(ruleset.hash)
        if not await self._store.call("EXISTS", key):
            await self._store.call("SET", key, ruleset.content)

    async def for_new_game(self, name: str, pinned_hash: bytes) -> Ruleset:
        """The pinned cards, even if their file has changed or gone, or else those on offer."""
        ruleset = await self.with_hash(pinned_hash) if pinned_hash else self.offered.get(name)
        if ruleset is None:
            raise GameReason.BAD_SETTINGS.error(
                f"The rulesets are: {', '.join(sorted(self.offered))}."
            )
        return ruleset

    async def with_hash(self, ruleset_hash: bytes) -> Ruleset | None:
        if ruleset_hash not in self._by_hash:
            content = await self._store.call("GET", keys.ruleset(ruleset_hash))
            if content is None:
                return None
            self.learn(content)
        return self._by_hash.get(ruleset_hash)

    def learn(self, content: bytes) -> None:
        if hashlib.sha256(content).digest() not in self._by_hash:
            ruleset = ruleset_from_content(content)
            self._by_hash[ruleset.hash] = ruleset
