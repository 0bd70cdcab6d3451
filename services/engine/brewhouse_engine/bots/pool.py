"""Has bots think in worker processes, so that no person's move waits for them."""

import time
from collections.abc import Sequence
from functools import partial

from brewhouse.bots import built_in_bot
from brewhouse.rules import Action, State
from brewhouse.v1.game_setup_pb2 import BOT_LEVEL_EXPERT, BOT_LEVEL_SEARCH, BotLevel
from brewhouse_engine.bots.workers import Urgency, Workers

_LEAST_THINK_SECONDS = 0.01
_SEARCH_NICENESS = 10


class BotPool:
    """Searches have processes of their own, so that the quick bots don't queue behind them."""

    def __init__(self, search_processes: int, search_seconds: float) -> None:
        self.searchers = Workers(search_processes, _SEARCH_NICENESS)
        self._quick = Workers(1)
        self._search_seconds = search_seconds

    async def __aenter__(self) -> "BotPool":
        return self

    async def __aexit__(self, *_: object) -> None:
        self.searchers.close()
        self._quick.close()

    async def choose(
        self, level: BotLevel.ValueType, seed: int, seen: State, actions: Sequence[Action]
    ) -> int:
        """The index of the action that a bot takes."""
        if len(actions) == 1:
            return 0
        name = BotLevel.Name(level).removeprefix("BOT_LEVEL_").lower()
        workers = self.searchers if level in (BOT_LEVEL_SEARCH, BOT_LEVEL_EXPERT) else self._quick
        until = time.monotonic() + self._search_seconds
        return await workers.run(Urgency.MOVE, partial(_choose, name, seed, until, seen, actions))


def _choose(name: str, seed: int, until: float, seen: State, actions: Sequence[Action]) -> int:
    # Time spent in the queue counts, so a busy engine's bots play worse instead of slower.
    bot = built_in_bot(name, seed, max(_LEAST_THINK_SECONDS, until - time.monotonic()))
    return actions.index(bot.choose(seen, actions))
