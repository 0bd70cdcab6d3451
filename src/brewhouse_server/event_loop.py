"""The event loop of a busy process, set up so that each waking does as much as it can."""

import asyncio
import os
import socket
import sys
from collections.abc import Callable, Coroutine
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

import uvloop

_T = TypeVar("_T")

_GRPC_READER = "PollerCompletionQueue._handle_events"
_MOST_WAKINGS = 4096


def run(main: Coroutine[Any, Any, _T]) -> _T:
    with asyncio.Runner(loop_factory=_Loop) as runner:
        return runner.run(main)


def wait_for_a_core_when_woken() -> None:
    """For this thread and those that it starts. It keeps its share of the CPU.

    A message passes through three threads of gRPC. By default Linux lets each one displace the
    last as it wakes, so on a busy machine they hand messages on one by one, through cold caches.
    """
    if sys.platform == "linux":
        with suppress(OSError):
            if os.sched_getscheduler(0) == os.SCHED_OTHER:
                os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))


class _Loop(uvloop.Loop):
    def add_reader(self, fd: Any, callback: Any, *args: Any) -> None:  # type: ignore[override]
        if isinstance(callback, partial) and callback.func.__qualname__ == _GRPC_READER:
            callback = partial(_wake_grpc_once, fd, callback)
        super().add_reader(fd, callback, *args)


def _wake_grpc_once(wakings: socket.socket, handle_events: Callable[[], None]) -> None:
    """gRPC writes a byte for each event. Its reader takes every event, but only one byte.

    Each byte that it left would cost a whole turn of the loop, in which there is nothing to do.
    """
    if spare := len(wakings.recv(_MOST_WAKINGS, socket.MSG_PEEK)) - 1:
        wakings.recv(spare)
    handle_events()
