"""The time, in a form that can be passed in."""

import time
from collections.abc import Callable

DAY_MS = 86_400_000

Clock = Callable[[], int]
"""Gives the milliseconds since the Unix epoch."""


def system_clock() -> int:
    return time.time_ns() // 1_000_000
