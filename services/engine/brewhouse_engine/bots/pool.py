"""The worker processes in which bots think, so that no move waits for them."""

import asyncio
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

from brewhouse.bots import built_in_bot
from brewhouse.rules import Action, State
from brewhouse.v1.game_setup_pb2 import BotLevel

_LEAST_THINK_SECONDS = 0.01
_SEARCH_NICENESS = 10
_LONGEST_THINK_SECONDS = 10.0
_LONGEST_WAIT_SECONDS = 60.0
"""For a worker to start, to get through its queue, and to think."""


class BotPool:
    """Search bots have processes of their own, so that the quick bots don't queue behind them."""

    def __init__(self, search_processes: int, search_seconds: float) -> None:
        self._search_seconds = search_seconds
        self._sizes = {False: (1, 0), True: (search_processes, _SEARCH_NICENESS)}
        self._pools: dict[bool, ProcessPoolExecutor] = {}

    async def __aenter__(self) -> "BotPool":
        return self

    async def __aexit__(self, *_: object) -> None:
        for pool in self._pools.values():
            pool.shutdown(wait=False, cancel_futures=True)

    async def choose(
        self, level: BotLevel.ValueType, seed: int, seen: State, actions: Sequence[Action]
    ) -> int:
        """The index of the action that a bot takes."""
        if len(actions) == 1:
            return 0
        name = BotLevel.Name(level).removeprefix("BOT_LEVEL_").lower()
        searching = level == BotLevel.BOT_LEVEL_SEARCH
        until = time.monotonic() + self._search_seconds
        pool = self._pool(searching)
        try:
            choice = pool.submit(_choose, name, seed, until, _LONGEST_THINK_SECONDS, seen, actions)
            return await asyncio.wait_for(asyncio.wrap_future(choice), _LONGEST_WAIT_SECONDS)
        except (BrokenProcessPool, TimeoutError):
            if self._pools.get(searching) is pool:
                self._pools.pop(searching).shutdown(wait=False)
            raise

    def _pool(self, searching: bool) -> ProcessPoolExecutor:
        if searching not in self._pools:
            size, niceness = self._sizes[searching]
            # A process that has started gRPC can't be forked safely.
            context = multiprocessing.get_context("spawn")
            self._pools[searching] = ProcessPoolExecutor(size, context, _start_worker, (niceness,))
        return self._pools[searching]


def _choose(
    name: str, seed: int, until: float, limit: float, seen: State, actions: Sequence[Action]
) -> int:
    # Time spent in the queue counts, so a busy engine's bots play worse instead of slower.
    bot = built_in_bot(name, seed, max(_LEAST_THINK_SECONDS, until - time.monotonic()))
    # The alarm has no handler, so it kills a worker that is late, wherever that is stuck.
    signal.setitimer(signal.ITIMER_REAL, limit)
    try:
        return actions.index(bot.choose(seen, actions))
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def _start_worker(niceness: int) -> None:
    os.nice(niceness)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_die_with_engine, daemon=True).start()


def _die_with_engine() -> None:
    if engine := multiprocessing.parent_process():
        engine.join()
    os._exit(0)
