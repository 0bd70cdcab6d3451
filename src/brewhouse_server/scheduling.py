"""How the kernel schedules a busy process."""

import os
import sys
from contextlib import suppress


def wait_for_a_core_when_woken() -> None:
    """For this thread and those that it starts. It keeps its share of the CPU.

    A message passes through three threads of gRPC. By default Linux lets each one displace the
    last as it wakes, so on a busy machine they hand messages on one by one, through cold caches.
    """
    if sys.platform == "linux":
        with suppress(OSError):
            if os.sched_getscheduler(0) == os.SCHED_OTHER:
                os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
