"""Looks for the troubles that end no process: a disk that fills, and a service that hangs."""

import signal
import threading
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from brewhouse_cli.stack.disks import measure_disks
from brewhouse_cli.stack.services import Service

_LOOK_SECONDS = 2.0
_PROBE_SECONDS = 10.0
_MOST_FAILED_PROBES = 6


class DiskWatch:
    """Says when a disk becomes full or nearly so, and when it has room again."""

    def __init__(self, folders: Mapping[str, Path], report: Callable[[str], None]) -> None:
        self._folders = folders
        self._report = report
        self._problems: dict[str, str | None] = {}

    def run(self, stop: threading.Event) -> None:
        while not stop.wait(_LOOK_SECONDS):
            for disk in measure_disks(self._folders):
                if disk.problem != self._problems.get(disk.name):
                    self._problems[disk.name] = disk.problem
                    self._report(disk.problem or f"{disk.name} has room again.")


class LivenessWatch:
    """Kills a service that has failed its liveness check for a minute, so that it is restarted."""

    def __init__(self, services: Sequence[Service], report: Callable[[str], None]) -> None:
        self._services = services
        self._report = report
        self._failures = Counter[Service]()

    def run(self, stop: threading.Event) -> None:
        while not stop.wait(_PROBE_SECONDS):
            self.step()

    def step(self) -> None:
        for service in self._services:
            pid = service.pid
            problem = service.running and service.problem("/healthz")
            if not problem or service.pid != pid:
                del self._failures[service]
                continue
            self._failures[service] += 1
            if self._failures[service] == _MOST_FAILED_PROBES:
                del self._failures[service]
                self._report(f"{service.name} has hung ({problem}).")
                service.send_signal(signal.SIGKILL)
