"""Hints, which wait behind bots' moves."""

import asyncio
from concurrent.futures.process import BrokenProcessPool
from functools import partial

from brewhouse import text, wire
from brewhouse.rules import State
from brewhouse.v1.game_pb2 import GetHintResponse
from brewhouse_engine import metrics
from brewhouse_engine.bots.workers import Urgency, Workers
from brewhouse_server.reasons import ApiError, CommonReason

_MOST_AT_ONCE = 32
_LONGEST_WAIT_SECONDS = 15


class Hints:
    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._places = asyncio.Semaphore(_MOST_AT_ONCE)

    async def suggest(self, seen: State, with_text: bool) -> bytes:
        """A serialized GetHintResponse, for the seat to act."""
        if self._places.locked():
            raise _too_busy()
        try:
            async with self._places, asyncio.timeout(_LONGEST_WAIT_SECONDS):
                with metrics.HINT_DURATION.time():
                    hint = await self._workers.run(Urgency.HINT, partial(_hint, seen, with_text))
        except (TimeoutError, BrokenProcessPool):
            raise _too_busy() from None
        metrics.HINTS.labels("given").inc()
        return hint


def _too_busy() -> ApiError:
    metrics.HINTS.labels("refused").inc()
    return CommonReason.OVERLOADED.error("The expert is too busy for a hint.", retry_seconds=2)


def _hint(seen: State, with_text: bool) -> bytes:
    # It brings NumPy, which only the workers need.
    from brewhouse.bots.analysis import suggestions

    response = GetHintResponse()
    for one in suggestions(seen):
        response.suggestions.add(
            action=wire.encode_action(one.action),
            win_chance=one.win_chance,
            label=text.action_label(seen, one.action) if with_text else None,
        )
    return response.SerializeToString()
