"""A bounded set of worker processes, which take the most urgent job first."""

import asyncio
import heapq
import itertools
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from enum import IntEnum
from typing import TypeVar

from brewhouse.threads import keep_numpy_to_one_thread

_T = TypeVar("_T")

_LONGEST_JOB_SECONDS = 10.0
_LONGEST_WAIT_SECONDS = 60.0
"""For a worker to start, and to do its job."""


class Urgency(IntEnum):
    MOVE = 0
    HINT = 1
    REVIEW = 2


class Workers:
    """Jobs wait here, since the executor's own queue can't be reordered."""

    def __init__(self, size: int, niceness: int = 0) -> None:
        self._size = self._idle = size
        self._niceness = niceness
        self._executor: ProcessPoolExecutor | None = None
        self._waiting: list[tuple[Urgency, int, asyncio.Future[None]]] = []
        self._arrivals = itertools.count()

    def close(self) -> None:
        if self._executor:
            self._executor.shutdown(wait=False, cancel_futures=True)
        self._executor = None

    async def run(self, urgency: Urgency, job: Callable[[], _T]) -> _T:
        await self._take_turn(urgency)
        # A worker can't be interrupted, so it stays taken even if its caller gives up.
        running = asyncio.create_task(self._run(job))
        running.add_done_callback(lambda done: done.cancelled() or done.exception())
        await asyncio.wait([running])
        return running.result()

    async def _take_turn(self, urgency: Urgency) -> None:
        if self._idle:
            self._idle -= 1
            return
        turn = asyncio.get_running_loop().create_future()
        heapq.heappush(self._waiting, (urgency, next(self._arrivals), turn))
        try:
            await turn
        except asyncio.CancelledError:
            if not turn.cancelled():
                self._pass_turn()
            raise

    def _pass_turn(self) -> None:
        while self._waiting:
            *_, turn = heapq.heappop(self._waiting)
            if not turn.cancelled():
                turn.set_result(None)
                return
        self._idle += 1

    async def _run(self, job: Callable[[], _T]) -> _T:
        executor = None
        try:
            executor = self._executor = self._executor or self._new_executor()
            done = asyncio.wrap_future(executor.submit(_within, _LONGEST_JOB_SECONDS, job))
            return await asyncio.wait_for(done, _LONGEST_WAIT_SECONDS)
        except (BrokenProcessPool, TimeoutError):
            if executor and self._executor is executor:
                self._executor = None
                executor.shutdown(wait=False)
            raise
        finally:
            self._pass_turn()

    def _new_executor(self) -> ProcessPoolExecutor:
        # A process that has started gRPC can't be forked safely.
        context = multiprocessing.get_context("spawn")
        return ProcessPoolExecutor(self._size, context, _start_worker, (self._niceness,))


def _within(seconds: float, job: Callable[[], _T]) -> _T:
    # The alarm has no handler, so it kills a worker that is late, wherever that is stuck.
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        return job()
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def _start_worker(niceness: int) -> None:
    os.nice(niceness)
    keep_numpy_to_one_thread()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_die_with_engine, daemon=True).start()


def _die_with_engine() -> None:
    if engine := multiprocessing.parent_process():
        engine.join()
    os._exit(0)
