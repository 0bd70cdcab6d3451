"""Brewhouse works away from its checkout, with only the dependencies that it declares."""

import subprocess
import sys
import zipfile

import pytest

from tests.support.tools import ROOT

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]

PACKAGES = ("src", "services", "cli", "web")
UV = (sys.executable, "-m", "uv")


def run(*command, cwd):
    ran = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout[-3000:] + ran.stderr[-3000:]
    return ran.stdout


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """A folder with a new virtual environment, which both installs use in turn."""
    folder = tmp_path_factory.mktemp("elsewhere")
    run(*UV, "venv", "--seed", "--python", sys.executable, "venv", cwd=folder)
    return folder


@pytest.fixture(scope="module")
def wheel(home):
    # By way of the source distribution, so that a file missing from either is found.
    run(sys.executable, "-m", "build", "--installer=uv", "--outdir", home / "dist", ROOT, cwd=home)
    return next((home / "dist").glob("*.whl"))


def install(home, installer, source):
    run(*UV, "pip", "uninstall", "--python", "venv", "brewhouse", cwd=home)
    run(*installer, "-c", ROOT / "constraints.txt", source, cwd=home)
    assert "doctor" in run("venv/bin/brewhouse", "--help", cwd=home)


def package_files(*listing):
    tracked = run("git", *listing, *PACKAGES, cwd=ROOT).splitlines()
    return {path[path.index("brewhouse") :] for path in tracked if "brewhouse" in path}


def test_the_wheel_has_every_file_of_the_packages(wheel):
    assert package_files("ls-files") - set(zipfile.ZipFile(wheel).namelist()) == set()


def test_the_demo_runs_from_a_wheel(home, wheel):
    # This install brings the dependencies, for which pip takes many times as long.
    install(home, (*UV, "pip", "install", "--python", "venv"), wheel)

    output = run("venv/bin/brewhouse", "demo", cwd=home)

    assert "Round 4 begins" in output
    assert "\nSOUND: game" in output


def test_a_git_url_installs_every_file_of_the_packages(home):
    install(home, ("venv/bin/pip", "install", "--no-compile"), f"git+{ROOT.as_uri()}")

    [installed] = home.glob("venv/lib/*/site-packages")
    committed = package_files("ls-tree", "-r", "--name-only", "HEAD")
    assert {name for name in committed if not (installed / name).is_file()} == set()
