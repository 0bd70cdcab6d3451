"""Output that never raises and never keeps its caller waiting."""

import os
import select
import threading
from contextlib import suppress
from queue import Full, Queue

from brewhouse_server.telemetry import metrics

STANDARD_OUTPUT = 1

_MOST_WAITING = 10_000
_DRAIN_SECONDS = 2.0


class LineWriter:
    """Writes on a thread of its own. What a full disk or an unread pipe won't take is dropped.

    It is enough of a text file for `logging` and structlog. Each `write` is of whole lines.
    """

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._waiting: Queue[str | threading.Event] = Queue(_MOST_WAITING)
        self._torn = False
        threading.Thread(target=self._run, name="output", daemon=True).start()

    def write(self, line: str) -> None:
        try:
            self._waiting.put_nowait(line)
        except Full:
            metrics.DROPPED_LOG_LINES.inc()

    def flush(self) -> None:
        """Loggers call this after each line, so it must not wait."""

    def drain(self) -> None:
        """Gives the waiting lines a moment to be written, before the process ends."""
        reached = threading.Event()
        with suppress(Full):
            self._waiting.put(reached, timeout=_DRAIN_SECONDS)
            reached.wait(_DRAIN_SECONDS)

    def _run(self) -> None:
        while True:
            line = self._waiting.get()
            if isinstance(line, threading.Event):
                line.set()
                continue
            try:
                self._write(line.encode(errors="backslashreplace"))
            except OSError:
                metrics.DROPPED_LOG_LINES.inc()

    def _write(self, line: bytes) -> None:
        # A disk can fill in the middle of a line, which must not spoil the next one.
        rest = b"\n" + line if self._torn else line
        while rest:
            try:
                rest = rest[os.write(self._descriptor, rest) :]
            except BlockingIOError:
                select.select([], [self._descriptor], [])
            else:
                self._torn = bool(rest)
