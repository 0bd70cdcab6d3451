"""One child process that can be killed and started again, and never outlives its parent."""

import os
import shutil
import signal
import subprocess
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

# Only the parent holds the other end of this shell's input, so `read` returns when the parent
# dies, however it dies. Unlike Linux's parent-death signal, this is portable and ignores threads.
_TETHER = "trap '' HUP INT TERM; read -r _; kill -KILL $0 2>/dev/null"


class Child:
    """A command, its log file, and its current process. Any thread may use it."""

    def __init__(
        self,
        name: str,
        command: Sequence[str | Path],
        log_file: Path,
        environment: Mapping[str, str] | None = None,
        *,
        pass_fds: Sequence[int] = (),
        standard_input: bytes = b"",
    ) -> None:
        self.name = name
        self.command = list(command)
        self.log_file = log_file
        self.environment = dict(os.environ if environment is None else environment)
        self._pass_fds = pass_fds
        self._standard_input = standard_input
        self._lock = threading.RLock()
        self._process: subprocess.Popen[bytes] | None = None
        self._tether: subprocess.Popen[bytes] | None = None
        self._wanted = False
        self._log_start = 0

    @property
    def pid(self) -> int | None:
        return self._process.pid if self._process else None

    @property
    def running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    @property
    def exit_status(self) -> int | None:
        return self._process.poll() if self._process else None

    @property
    def died(self) -> bool:
        """Whether it ended without `stop` or `kill` being called."""
        with self._lock:
            return self._wanted and not self.running

    def start(self) -> None:
        """Starts it, unless it is running. Doesn't wait for it to be ready."""
        with self._lock:
            if self.running:
                return
            self._untether()
            with self.log_file.open("ab") as log, _pipe_of(self._standard_input) as source:
                self._log_start = log.tell()
                self._process = subprocess.Popen(
                    self.command,
                    env=self.environment,
                    stdin=source,
                    stdout=log,
                    stderr=log,
                    pass_fds=self._pass_fds,
                )
            self._tether = subprocess.Popen(
                ["/bin/sh", "-c", _TETHER, str(self._process.pid)],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
            )
            self._wanted = True

    def send_signal(self, number: int) -> None:
        """Signals it as an outsider would: if that ends it, it has `died`."""
        if self._process:
            self._process.send_signal(number)

    def pause(self) -> None:
        self.send_signal(signal.SIGSTOP)

    def resume(self) -> None:
        self.send_signal(signal.SIGCONT)

    def ask_to_stop(self) -> None:
        """Sends SIGTERM, once, and doesn't wait."""
        with self._lock:
            if self._wanted:
                self._wanted = False
                self.send_signal(signal.SIGTERM)
                self.resume()

    def stop(self, grace: float = 30) -> None:
        """Asks it to stop, and kills it if it hasn't after `grace` seconds."""
        self.ask_to_stop()
        try:
            if self._process:
                self._process.wait(grace)
        except subprocess.TimeoutExpired:
            pass
        finally:
            self.kill()

    def kill(self) -> None:
        """`kill -9`. It stays down until `start`."""
        with self._lock:
            self._wanted = False
            if self._process:
                self._process.kill()
                self._process.wait()
            self._untether()

    def log(self) -> str:
        """All that it has written, over every run."""
        return self.log_file.read_text("utf-8", "replace") if self.log_file.exists() else ""

    def last_words(self) -> str:
        """The last line of its latest run, which is where a program says why it gave up."""
        with self.log_file.open("rb") as log:
            log.seek(self._log_start)
            lines = log.read().decode("utf-8", "replace").strip().splitlines()
        return lines[-1] if lines else ""

    def rotate_log(self, limit: int) -> None:
        """Once the log passes `limit` bytes, moves its content to NAME.log.1."""
        if self.log_file.exists() and self.log_file.stat().st_size > limit:
            # On a disk with no room for the copy, the space is worth more than the lines.
            with suppress(OSError):
                shutil.copyfile(self.log_file, f"{self.log_file}.1")
            os.truncate(self.log_file, 0)
            self._log_start = 0

    def _untether(self) -> None:
        if self._tether:
            self._tether.kill()
            self._tether.communicate()
            self._tether = None


def _pipe_of(few_lines: bytes) -> BinaryIO:
    """It is filled before the child starts, so the child can't miss any of it."""
    reading, writing = os.pipe()
    with os.fdopen(writing, "wb") as pipe:
        pipe.write(few_lines)
    return os.fdopen(reading, "rb")
