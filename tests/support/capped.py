"""Runs the command line with little memory and CPU time, for files that are made to be costly."""

import resource
import subprocess
import sys

_MEMORY_BYTES = 512 << 20
_CPU_SECONDS = 6
"""Starting takes about one of them. CPU time, unlike the wall clock's, ignores a busy machine."""


def _cap():
    resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_BYTES, _MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (_CPU_SECONDS, _CPU_SECONDS))


def refusal(*arguments):
    """All that `brewhouse` prints, having refused its input within the caps."""
    command = [sys.executable, "-m", "brewhouse_cli", *map(str, arguments)]
    ran = subprocess.run(command, capture_output=True, text=True, preexec_fn=_cap)
    assert ran.returncode in (1, 2), (ran.returncode, ran.stderr[-500:])
    assert "Traceback" not in ran.stderr
    return ran.stdout + ran.stderr
