import subprocess
import sys

import pytest


def run(program):
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=120)
    assert done.returncode == 0, done.stderr.decode()
    return int(done.stdout)


@pytest.mark.skipif(sys.platform != "linux", reason="the policy is Linux's")
def test_a_scheduling_policy_that_the_operator_chose_stays():
    program = """
import os
from brewhouse_server import scheduling
os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
scheduling.wait_for_a_core_when_woken()
print(os.sched_getscheduler(0) - os.SCHED_IDLE)
"""
    assert run(program) == 0
