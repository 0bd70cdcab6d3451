"""Background work that outlives its own failures."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Coroutine
from contextvars import Context, ContextVar
from typing import Any

import structlog

from brewhouse_server.reasons import ApiError, describe
from brewhouse_server.telemetry import metrics

Step = Callable[[], Awaitable[object]]

_SECONDS_AFTER_FAILURE = 0.5
_TICK_SECONDS = 0.4
_EARLY_SECONDS = 0.01
"""A timer can fire just before its tick, which must not then count as the next."""

_loop_name: ContextVar[str] = ContextVar("loop_name", default="")
_log = structlog.get_logger()


def start_loop(name: str, step: Step, every: float, *, lasting: bool = False) -> asyncio.Task[None]:
    """Starts `keep_running`, outside the context of whichever call first needed it."""
    running = keep_running(name, step, every, lasting=lasting)
    return asyncio.create_task(running, name=name, context=Context())


async def keep_running(name: str, step: Step, every: float, *, lasting: bool = False) -> None:
    """Runs `step` for ever, with a pause between runs unless it returns True.

    A step that takes too long raises an alert. A `lasting` one is not meant to end, so it is
    watched only once it has called `note_step`, which it must then keep doing.
    """
    _loop_name.set(name)
    metrics.LOOP_PAUSE.labels(name).set(every)
    if not lasting:
        note_step()
    last_problem = None
    while True:
        pause = max(every, _SECONDS_AFTER_FAILURE)
        try:
            pause = 0 if await step() is True else every
            last_problem = None
        except ApiError as error:
            metrics.LOOP_FAILURES.labels(name).inc()
            # An outage is logged when it starts, not at each attempt.
            if error.reason != last_problem:
                _log.warning(
                    "background work is held up",
                    loop=name,
                    problem=error.message,
                    error=describe(error),
                )
            last_problem = error.reason
        except Exception:
            metrics.LOOP_FAILURES.labels(name).inc()
            _log.exception("background work failed", loop=name)
        if lasting:
            metrics.LOOP_LAST_STEP.remove(name)
        else:
            note_step()
        await rest(pause)


async def rest(seconds: float) -> None:
    await asyncio.sleep(time_to_rest(seconds))


def time_to_rest(seconds: float) -> float:
    """That long, or else until the last tick of the clock that comes sooner.

    So the loops of an idle server wake together, and share their round trips.
    """
    if seconds < _TICK_SECONDS:
        return seconds
    longest = seconds + _EARLY_SECONDS
    return longest - (time.monotonic() + longest) % _TICK_SECONDS


def note_step() -> None:
    """Says that the loop which is running this code has not hung."""
    if name := _loop_name.get():
        metrics.LOOP_LAST_STEP.labels(name).set_to_current_time()


async def stop_task(task: asyncio.Task[Any]) -> None:
    """Cancels `task` and waits for it, without hiding a cancellation of the caller."""
    task.cancel()
    await asyncio.gather(task, return_exceptions=True)


async def until_one_ends(*work: Coroutine[Any, Any, object]) -> None:
    """Runs all of it, and cancels the rest as soon as one part returns or fails."""
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(part) for part in work]
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        for task in tasks:
            task.cancel()
