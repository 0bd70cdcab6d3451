"""Waiting on a condition, so that no test sleeps for a guessed time."""

import asyncio
import inspect
import time

# Generous, since only a failing test waits this long, and a passing one may share its machine.
PATIENCE = 60.0


async def wait_until(condition, what="", *, timeout=PATIENCE, ignoring=()):
    """The first true value of `condition()`, which may be async.

    An exception of a type in `ignoring` counts as "not yet".
    """
    last = None
    for pause in _pauses(timeout):
        try:
            last = condition()
            if inspect.isawaitable(last):
                last = await last
            if last:
                return last
        except ignoring as error:
            last = error
        await asyncio.sleep(pause)
    raise _gave_up(condition, what, timeout, last)


def block_until(condition, what="", *, timeout=PATIENCE, ignoring=()):
    """`wait_until` for code that isn't async."""
    last = None
    for pause in _pauses(timeout):
        try:
            if last := condition():
                return last
        except ignoring as error:
            last = error
        time.sleep(pause)
    raise _gave_up(condition, what, timeout, last)


def _pauses(timeout):
    deadline = time.monotonic() + timeout
    pause = 0.005
    while time.monotonic() < deadline:
        yield pause
        pause = min(pause * 1.5, 0.2)


def _gave_up(condition, what, timeout, last):
    return AssertionError(f"Waited {timeout:g} s for {what or condition}; last saw {last!r}")
