import re
import subprocess
import sys

import pytest

pytestmark = [
    pytest.mark.slow,
    pytest.mark.timeout(420),
    pytest.mark.skipif(sys.platform != "linux", reason="mounts disks of its own"),
]


def chaos(arguments):
    command = [sys.executable, "-m", "tests.chaos", *arguments.split()]
    run = subprocess.run(command, stdout=subprocess.PIPE, text=True)
    return run.returncode, run.stdout


def test_nothing_is_lost_through_one_fault_of_each_kind():
    status, said = chaos("--redis sentinel --games 16 --faults 16")

    assert status == 0, said
    assert re.search(r"16 games, [\d,]+ entries seen, 0 lost", said)
    assert " 0 differences, after " in said


def test_nothing_is_lost_through_a_failover_and_a_resharding_of_a_cluster():
    status, said = chaos("--redis cluster --games 4 --faults 2 --only fail_over reshard")

    assert status == 0, said


def test_without_the_wait_for_replicas_a_loss_is_reported():
    status, said = chaos("--redis sentinel --games 1 --faults 1 --only fail_over --no-wait")

    assert status == 1
    assert "entries that were seen" in said
    assert "The server changed this game" in said
