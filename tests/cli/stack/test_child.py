import os
import signal
import subprocess
import sys

import pytest

from brewhouse_cli.stack.child import Child
from brewhouse_cli.stack.restarter import Restarter
from tests.support.waiting import block_until


@pytest.fixture
def shell(tmp_path):
    children = []

    def start(script):
        children.append(Child("shell", ["sh", "-c", script], tmp_path / "shell.log"))
        children[-1].start()
        return children[-1]

    yield start
    for child in children:
        child.kill()


def test_a_child_does_not_outlive_a_parent_that_is_killed(tmp_path):
    # Only the child holds the pipe's far end, so the pipe closes exactly when the child is gone.
    near, far = os.pipe()
    program = (
        "import os, pathlib, sys; from brewhouse_cli.stack.child import Child\n"
        f"child = Child('x', ['sleep', '600'], pathlib.Path(sys.argv[1]), pass_fds=[{far}])\n"
        "child.start(); child.pause(); os.kill(os.getpid(), 9)"
    )
    parent = subprocess.run([sys.executable, "-c", program, tmp_path / "log"], pass_fds=[far])
    os.close(far)
    assert parent.returncode == -signal.SIGKILL
    with os.fdopen(near) as pipe:
        assert pipe.read() == ""


def test_one_that_ignores_sigterm_is_killed_after_the_grace(shell):
    child = shell("trap '' TERM; echo deaf; exec sleep 600")
    block_until(child.log)
    child.stop(grace=0.05)
    assert child.exit_status == -signal.SIGKILL


def test_a_long_log_is_set_aside_and_the_child_writes_on(shell):
    child = shell("trap 'echo after' USR1; echo before; while :; do sleep 0.05; done")
    block_until(child.log)
    child.rotate_log(limit=3)
    child.send_signal(signal.SIGUSR1)
    assert block_until(child.log) == "after\n"
    assert child.log_file.with_suffix(".log.1").read_text() == "before\n"


def test_one_that_dies_is_restarted_and_one_that_we_end_is_not(shell):
    dying, ended, said = shell("exec sleep 600"), shell("exec sleep 600"), []
    dying.send_signal(signal.SIGKILL)
    ended.kill()
    block_until(lambda: dying.died)
    restarter = Restarter([dying, ended], said.append)
    restarter.step(0)
    restarter.step(1)
    assert (dying.running, ended.running) == (True, False)
    assert said == [f"shell was killed by signal 9, and was started again; see {dying.log_file}."]


def test_one_that_keeps_failing_is_restarted_more_slowly_up_to_five_seconds(shell):
    child, times = shell("exit 1"), []
    restarter = Restarter([child], lambda _: times.append(now))
    for now in (tick / 4 for tick in range(80)):
        block_until(lambda: child.died)
        restarter.step(now)
    assert times == [0.25, 0.75, 1.5, 2.75, 4.75, 8.25, 13.5, 18.75]
