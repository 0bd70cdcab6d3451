"""Background work that outlives its own failures."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

import structlog

from brewhouse_server.reasons import ApiError
from brewhouse_server.telemetry import metrics

Step = Callable[[], Awaitable[object]]

_SECONDS_AFTER_FAILURE = 0.5

_log = structlog.get_logger()


async def keep_running(name: str, step: Step, every: float) -> None:
    """Runs `step` for ever, with a pause between runs unless it returns True."""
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
                _log.warning("background work is held up", loop=name, problem=error.message)
            last_problem = error.reason
        except Exception:
            metrics.LOOP_FAILURES.labels(name).inc()
            _log.exception("background work failed", loop=name)
        await asyncio.sleep(pause)


async def stop_task(task: asyncio.Task[Any]) -> None:
    """Cancels `task` and waits for it, without hiding a cancellation of the caller."""
    task.cancel()
    await asyncio.gather(task, return_exceptions=True)
