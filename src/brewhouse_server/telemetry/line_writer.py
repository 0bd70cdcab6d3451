"""Output that never raises and never keeps its caller waiting."""

import os
import select
import threading
import time
from collections import deque

from brewhouse_server.telemetry import metrics

STANDARD_OUTPUT = 1

_MOST_WAITING = 10_000
_GATHER_SECONDS = 0.05
_DRAIN_SECONDS = 2.0


class LineWriter:
    """Writes on a thread of its own. What a full disk or an unread pipe won't take is dropped.

    It is enough of a text file for `logging` and structlog. Each `write` is of whole lines.
    """

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._waiting: deque[str | threading.Event] = deque()
        self._work = threading.Event()
        self._torn = False
        threading.Thread(target=self._run, name="output", daemon=True).start()

    def write(self, line: str) -> None:
        if len(self._waiting) >= _MOST_WAITING:
            metrics.DROPPED_LOG_LINES.inc()
            return
        self._waiting.append(line)
        if not self._work.is_set():
            self._work.set()

    def flush(self) -> None:
        """Loggers call this after each line, so it must not wait."""

    def drain(self) -> None:
        """Gives the waiting lines a moment to be written, before the process ends."""
        reached = threading.Event()
        self._waiting.append(reached)
        self._work.set()
        reached.wait(_DRAIN_SECONDS)

    def _run(self) -> None:
        """A lone line goes at once. Waking for each of many would cost more than making them."""
        while True:
            self._work.wait()
            self._work.clear()
            taken = [self._waiting.popleft() for _ in range(len(self._waiting))]
            lines = "".join([line for line in taken if isinstance(line, str)])
            self._write(lines.encode(errors="backslashreplace"))
            for mark in taken:
                if isinstance(mark, threading.Event):
                    mark.set()
            time.sleep(_GATHER_SECONDS)

    def _write(self, lines: bytes) -> None:
        done = 0
        try:
            # A disk can fill in the middle of a line, which must not spoil the next one.
            if self._torn:
                self._write_some(b"\n")
                self._torn = False
            while done < len(lines):
                # A pipe that other processes share keeps a write whole only up to this size.
                end = lines.rfind(b"\n", done, done + select.PIPE_BUF) + 1
                done += self._write_some(lines[done : end or lines.find(b"\n", done) + 1 or None])
                self._torn = not lines.endswith(b"\n", 0, done)
        except OSError:
            metrics.DROPPED_LOG_LINES.inc(lines.count(b"\n", done))

    def _write_some(self, data: bytes) -> int:
        while True:
            try:
                return os.write(self._descriptor, data)
            except BlockingIOError:
                select.select([], [self._descriptor], [])
