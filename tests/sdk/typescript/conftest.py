"""The SDK as a user gets it: packed and installed outside the checkout, once for all the tests."""

import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.rewinding import Rewinder
from tests.support.stacks import InspectableStack

ROOT = Path(__file__).parents[3]


def npm(folder, *arguments):
    done = subprocess.run(["npm", *arguments], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def install(folder):
    npm(folder, "install", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline")


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """A copy of the sources, with the package and `bundles` built in it."""
    copy = tmp_path_factory.mktemp("sdk")
    leave_out = shutil.ignore_patterns("node_modules", "dist", "gen", "*.tgz", "package-lock.json")
    for folder in ("protos", "sdk/typescript", "examples/typescript"):
        shutil.copytree(ROOT / folder, copy / folder, ignore=leave_out)
    shutil.copy(ROOT / "buf.yaml", copy)
    install(copy / "sdk/typescript")
    npm(copy / "sdk/typescript", "pack")
    npm(copy / "sdk/typescript", "run", "bundle", "--", copy / "bundles")
    return copy


@pytest.fixture(scope="session")
def programs(built):
    """The example, the manual's code and the programs in this folder, checked and compiled."""
    folder = built / "examples/typescript"
    for program in Path(__file__).parent.glob("*.ts"):
        shutil.copy(program, folder)
    manual = (ROOT / "docs/sdk.md").read_text("utf-8")
    (folder / "manual.ts").write_text(manual.split("```ts\n")[1].split("```")[0])
    install(folder)
    npm(folder, "run", "build")
    return folder / "dist"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """A stack to restart and to restore, whose tokens expire while a test runs."""
    settings = {"BREWHOUSE_ACCESS_TOKEN_SECONDS": "12"}
    rewinder = Rewinder(
        lambda data: InspectableStack(data, settings=settings), tmp_path_factory.mktemp("server")
    )
    with rewinder.stack:
        yield rewinder
