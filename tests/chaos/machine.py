"""Disks that can be filled, and clocks that can be set wrong."""

import contextlib
import os
import signal
import subprocess
import sys
from pathlib import Path

_INSIDE = "CHAOS_HAS_OWN_MOUNTS"


def enter_own_mounts():
    """Runs this program again where it may mount disks, which go when it ends."""
    if _INSIDE not in os.environ:
        os.environ[_INSIDE] = "yes"
        os.execvp("unshare", ["unshare", "--mount", "--map-root-user", *sys.orig_argv])


class Disk:
    def __init__(self, path):
        self.path = path

    def __enter__(self):
        self.path.mkdir()
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=400m", "tmpfs", self.path], check=True)
        return self

    def __exit__(self, *_):
        subprocess.run(["umount", "--lazy", self.path], check=True)

    @contextlib.contextmanager
    def full(self):
        ballast = self.path / "ballast"
        with ballast.open("wb", buffering=0) as file, contextlib.suppress(OSError):
            while True:
                file.write(bytes(1 << 20))
        try:
            yield
        finally:
            ballast.unlink()


class WallClocks:
    def __init__(self, folder):
        self._file = folder / "skew"
        self.variables = {
            "PYTHONPATH": str(Path(__file__).with_name("skewable")),
            "CHAOS_SKEW_FILE": str(self._file),
        }

    def skew(self, service, seconds):
        draft = self._file.with_suffix(".new")
        draft.write_text(str(seconds))
        draft.replace(self._file)
        service.send_signal(signal.SIGUSR1)
