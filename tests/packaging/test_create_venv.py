"""Which Python `make run` picks, among stand-ins that run its real probe."""

import shutil
import subprocess
import sys

import pytest

from tests.support.tools import ROOT

_PRETEND = """
import sys, sysconfig
from collections import namedtuple
sys.version_info = namedtuple("Version", "major minor micro releaselevel")(3, {minor}, 0, {level!r})
sys.executable = {path!r}
sysconfig.get_config_var = lambda name: {free_threaded}
exec(sys.argv[1])
"""
_PYTHON = """#!/bin/sh
case "$1 $2" in
    "-c import pip") ;;
    "-c "*) exec '{real}' -S '{path}.py' "$2" ;;
    "-m venv") {venv} && rm -rf .venv && mkdir -p .venv/bin && ln -s '{path}' .venv/bin/python ;;
    "-m pip") {pip} ;;
esac
"""


@pytest.fixture
def machine(tmp_path):
    (tmp_path / "on path").mkdir()
    for name in ("awk", "cut", "ln", "mkdir", "rm", "sort", "uname"):
        (tmp_path / "on path" / name).symlink_to(shutil.which(name))
    return tmp_path


def add(machine, minor, *, at=None, level="final", free_threaded=False, venv="true", pip="true"):
    path = machine / (at or f"on path/python3.{minor}")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.with_name(f"{path.name}.py").write_text(
        _PRETEND.format(minor=minor, level=level, path=str(path), free_threaded=free_threaded)
    )
    path.write_text(_PYTHON.format(real=sys.executable, path=path, venv=venv, pip=pip))
    path.chmod(0o755)
    return path


def create(machine, **variables):
    """The Python of the .venv that is made, or else the error."""
    environment = {"PATH": str(machine / "on path"), "HOME": str(machine), **variables}
    script = ROOT / "scripts/create_venv.sh"
    ran = subprocess.run(script, cwd=machine, env=environment, capture_output=True, text=True)
    return ran.stderr if ran.returncode else (machine / ".venv/bin/python").readlink()


def test_the_newest_is_picked_wherever_it_is_and_its_venv_is_kept(machine):
    add(machine, 11, at="on path/python3")
    add(machine, 12)
    newest = add(machine, 13, at=".pyenv/versions/3.13.1/bin/python")
    shim = add(machine, 14)
    shim.write_text("#!/bin/sh\necho 'pyenv: python3.14: command not found' >&2\nexit 127\n")
    assert create(machine) == newest

    add(machine, 14)
    assert create(machine) == newest


@pytest.mark.parametrize(
    "doubtful", [{"minor": 15}, {"level": "candidate"}, {"free_threaded": True}], ids=str
)
def test_one_that_may_have_no_wheels_is_the_last_resort(machine, doubtful):
    only = add(machine, at="on path/python3", **{"minor": 14, **doubtful})
    assert create(machine) == only

    shutil.rmtree(machine / ".venv")
    oldest = add(machine, 11)
    assert create(machine) == oldest


@pytest.mark.parametrize("failing", ["venv", "pip"])
def test_one_that_fails_gives_way_to_the_next(machine, failing):
    add(machine, 14, **{failing: "false"})
    assert failing in create(machine).replace(str(machine), "")
    assert not (machine / ".venv").exists()

    older = add(machine, 12)
    assert create(machine) == older


def test_the_variable_picks_one_and_no_other_stands_in_for_it(machine):
    add(machine, 14)
    assert "pip could not" in create(machine, PYTHON=str(add(machine, 12, pip="false")))

    oldest = add(machine, 11)
    assert create(machine, PYTHON="python3.11") == oldest


def test_an_old_python_is_not_used(machine):
    old = add(machine, 10, at="on path/python3")
    assert "needs Python 3.11" in create(machine, PYTHON=str(old))
