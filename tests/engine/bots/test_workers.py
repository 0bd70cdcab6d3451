import asyncio
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from brewhouse_engine.bots import workers as module
from brewhouse_engine.bots.workers import Urgency, Workers
from tests.support.waiting import wait_until


@pytest.fixture
def workers(monkeypatch):
    """One worker, over more threads than that, so that only its own bound holds jobs back."""
    monkeypatch.setattr(Workers, "_new_executor", lambda _: ThreadPoolExecutor(4))
    monkeypatch.setattr(module, "_within", lambda _, job: job())
    workers = Workers(1)
    yield workers
    workers.close()


async def queued(workers, urgency, job):
    task = asyncio.create_task(workers.run(urgency, job))
    await asyncio.sleep(0)
    return task


async def test_a_move_waits_only_for_the_slice_in_hand_and_a_hint_only_for_moves(workers):
    done, release = [], threading.Event()
    tasks = [await queued(workers, Urgency.REVIEW, partial(release.wait, 30))]
    for name in ("REVIEW 1", "HINT 1", "MOVE 1", "REVIEW 2", "MOVE 2", "HINT 2"):
        tasks.append(await queued(workers, Urgency[name[:-2]], partial(done.append, name)))

    release.set()
    await asyncio.gather(*tasks)

    assert done == ["MOVE 1", "MOVE 2", "HINT 1", "HINT 2", "REVIEW 1", "REVIEW 2"]


async def test_callers_who_give_up_neither_free_a_busy_worker_nor_lose_it(workers):
    done, release = [], threading.Event()

    def slow():
        done.append("begun")
        release.wait(30)
        done.append("ended")

    running = await queued(workers, Urgency.HINT, slow)
    waiting = await queued(workers, Urgency.MOVE, partial(done.append, "dropped"))
    last = await queued(workers, Urgency.REVIEW, partial(done.append, "last"))
    await wait_until(lambda: done)
    running.cancel()
    waiting.cancel()
    await asyncio.wait([running, waiting])

    release.set()
    await last

    assert done == ["begun", "ended", "last"]


async def test_a_worker_keeps_numpy_to_one_thread(monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "8")
    workers = Workers(1)
    try:
        assert await workers.run(Urgency.HINT, partial(os.getenv, "OPENBLAS_NUM_THREADS")) == "1"
    finally:
        workers.close()
