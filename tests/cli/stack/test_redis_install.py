"""Finding Redis, on a PATH that holds only what each test puts there."""

import shutil

import pytest

from brewhouse.errors import BrewhouseError
from brewhouse_cli.stack.redis_install import ensure_redis


@pytest.fixture
def program(tmp_path, monkeypatch):
    mkdir, link = shutil.which("mkdir"), shutil.which("ln")
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))

    def add(name, script):
        file = tmp_path / name
        file.write_text(f"#!/bin/sh\nmkdir={mkdir} ln={link}\n{script}\n")
        file.chmod(0o755)
        return file

    return add


def test_with_no_redis_and_no_installer_it_names_the_command(program):
    with pytest.raises(BrewhouseError, match=r"is not on PATH; install it with `.* install redis"):
        ensure_redis()


def test_an_old_redis_is_passed_over_for_valkey(program):
    program("redis-server", "echo Redis server v=6.2.14 sha=0")
    valkey = program("valkey-server", "echo Valkey server v=8.1.0 sha=0")
    assert ensure_redis() == valkey


def test_it_installs_once_and_says_so(program, tmp_path, capsys):
    build = program("build", "echo Redis server v=8.0.0 sha=0")
    program("mamba", f'$mkdir -p "$4/bin" && $ln -s {build} "$4/bin/redis-server"')
    assert ensure_redis() == ensure_redis() == tmp_path / "cache/brewhouse/redis/bin/redis-server"
    assert capsys.readouterr().err.count("Installing Redis: mamba create") == 1


def test_a_failed_install_points_to_its_log(program, tmp_path):
    program("conda", "echo no network; exit 1")
    with pytest.raises(BrewhouseError, match=r"could not be installed \(see .*redis-install.log"):
        ensure_redis()
    assert (tmp_path / "cache/brewhouse/redis-install.log").read_text() == "no network\n"
