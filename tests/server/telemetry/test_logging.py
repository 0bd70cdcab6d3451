"""Logging never raises and never blocks, wherever it goes."""

import json
import os
import subprocess
import sys

import pytest

PROGRAM = """
import logging, resource, sys, warnings, structlog
from prometheus_client import REGISTRY
from brewhouse_server.telemetry.logging import configure_logging

output, log = configure_logging("test", "info"), structlog.get_logger()
{}
print(int(REGISTRY.get_sample_value("brewhouse_dropped_log_lines_total")), file=sys.stderr)
"""
# More than the pipe, the write that is stuck and the queue behind it can hold together.
FLOOD = """
for number in range(22_000):
    log.info("ours", padding="x" * 100)
logging.getLogger("library").error("theirs")
warnings.warn("a warning")
"""


def dropped_by(steps, stdout):
    command = [sys.executable, "-c", PROGRAM.format(steps)]
    ran = subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE, text=True, timeout=30)
    assert ran.returncode == 0, ran.stderr
    return int(ran.stderr)


@pytest.mark.parametrize("reader", ["idle", "gone"])
def test_a_pipe_that_nobody_reads_costs_only_lines(reader):
    reading, writing = os.pipe()
    with os.fdopen(reading) as far_end, os.fdopen(writing, "w") as pipe:
        if reader == "gone":
            far_end.close()
        assert dropped_by(FLOOD, pipe) > 0


def test_logging_goes_on_in_whole_lines_once_a_full_disk_has_room(tmp_path):
    steps = """
_, most = resource.getrlimit(resource.RLIMIT_FSIZE)
resource.setrlimit(resource.RLIMIT_FSIZE, (10, most))
log.info("torn")
log.info("lost")
output.drain()
resource.setrlimit(resource.RLIMIT_FSIZE, (most, most))
log.info("whole")
output.drain()
"""
    with (tmp_path / "log").open("w") as file:
        assert dropped_by(steps, file) == 2
    torn, whole = (tmp_path / "log").read_text().splitlines()
    assert (len(torn), json.loads(whole)["event"]) == (10, "whole")
