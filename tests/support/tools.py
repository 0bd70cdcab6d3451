"""Finds the servers that `make test-deploy` installs."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def tool(name):
    """The path of a program such as kubectl, promtool or nginx."""
    path = f"{ROOT / '.tools/deploy/bin'}{os.pathsep}{os.environ['PATH']}"
    return shutil.which(name, path=path) or pytest.fail(f"No {name}: run `make test-deploy`.")
