"""The organiser's guide, run as it is written."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

GUIDE = Path(__file__).parents[3] / "docs" / "tournaments.md"

pytestmark = [pytest.mark.slow, pytest.mark.timeout(600)]


def shell(script, folder, variables):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment = {**os.environ, "PATH": path, "BREWHOUSE_HOME": str(folder / "home"), **variables}
    command = ["bash", "-euo", "pipefail", "-c", script]
    ran = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


def test_every_command_of_the_guide(stack, tmp_path):
    script = "".join(re.findall(r"```sh\n(.*?)```", GUIDE.read_text("utf-8"), re.DOTALL))
    script = script.replace("2027-", "2099-")
    redis = {name: value for name, value in stack.settings.items() if "_REDIS_" in name}
    out = shell(script, tmp_path, {"BREWHOUSE_SERVER": stack.http_url, **redis})
    assert re.search(r"SOUND: Spring Open .* rounds: 2, games: \d, rulings: 13", out)
    assert "1,1,Ann Lee,,5," in (tmp_path / "standings.csv").read_text("utf-8")
    assert out.endswith("No two players meet twice.\n")
