"""Starts children again when they die."""

import threading
import time
from collections.abc import Callable, Sequence

from brewhouse.errors import BrewhouseError
from brewhouse_cli.stack.child import Child

_POLL_SECONDS = 0.1
_LONGEST_DELAY_SECONDS = 5.0
_STEADY_SECONDS = 30.0
_LARGEST_LOG_BYTES = 64 << 20


class Restarter:
    """Waits longer each time that a child gives up by itself. One that was killed is not blamed."""

    def __init__(self, children: Sequence[Child], report: Callable[[str], None]) -> None:
        self._children = children
        self._report = report
        self._delays: dict[Child, float] = {}
        self._restarted: dict[Child, float] = {}
        self._due: dict[Child, float] = {}

    def run(self, stop: threading.Event) -> None:
        while not stop.wait(_POLL_SECONDS):
            self.step(time.monotonic())

    def step(self, now: float) -> None:
        for child in self._children:
            try:
                self._tend(child, now)
            except OSError as error:
                self._due[child] = now + _LONGEST_DELAY_SECONDS
                self._report(f"Can't look after {child.name}: {error.strerror}.")
            except BrewhouseError as refusal:
                self._due[child] = now + _LONGEST_DELAY_SECONDS
                self._report(str(refusal))

    def _tend(self, child: Child, now: float) -> None:
        child.rotate_log(_LARGEST_LOG_BYTES)
        if not child.died:
            self._due.pop(child, None)
        elif child not in self._due:
            # Never at once: Ctrl-C reaches the children and their parent together.
            self._due[child] = now + self._next_delay(child, now)
        elif now >= self._due[child]:
            status = child.exit_status or 0
            del self._due[child]
            self._restarted[child] = now
            child.start()
            how = (
                f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
            )
            self._report(f"{child.name} {how}, and was started again; see {child.log_file}.")

    def _next_delay(self, child: Child, now: float) -> float:
        failed = (child.exit_status or 0) > 0
        again = child in self._restarted and now - self._restarted[child] < _STEADY_SECONDS
        delay = self._delays[child] * 2 if failed and again else _POLL_SECONDS
        self._delays[child] = min(delay, _LONGEST_DELAY_SECONDS)
        return self._delays[child]
