"""The code in the client's guides runs as written."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest


def code_in(page, language):
    return "".join(re.findall(f"```{language}\n(.*?)```", page.read_text("utf-8"), re.S))


@pytest.mark.node
@pytest.mark.timeout(600)
def test_the_first_game_with_curl(stack, root, tmp_path):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    output = subprocess.check_output(
        ["bash", "-e", "-c", code_in(root / "docs/first-game.md", "bash")],
        env=os.environ | {"server": stack.http_url, "PATH": path},
        cwd=tmp_path,
        text=True,
    )
    assert "must place a die" in output
    assert "Round 4 ends." in output
    assert "SOUND: game" in output


@pytest.mark.slow
def test_the_python_client_in_the_guide(stack, root):
    code = code_in(root / "docs/client-guide.md", "python")
    code = code.replace("http://127.0.0.1:8080", stack.http_url)
    output = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert output.startswith("Place ")
    assert "rank: 1" in output
