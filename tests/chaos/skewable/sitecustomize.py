"""Python runs this at start in each service. SIGUSR1 then sets that process's wall clock wrong."""

import os
import signal
import time
from pathlib import Path

_true_time_ns, _skew_ns = time.time_ns, 0


def _read_skew(*_):
    global _skew_ns
    _skew_ns = int(Path(os.environ["CHAOS_SKEW_FILE"]).read_text()) * 10**9


signal.signal(signal.SIGUSR1, _read_skew)
time.time_ns = lambda: _true_time_ns() + _skew_ns
time.time = lambda: time.time_ns() / 1e9
