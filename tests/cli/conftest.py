import sys
from typing import NamedTuple

import pytest

from brewhouse_cli.main import main


class Ran(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def brewhouse(monkeypatch, capsys, tmp_path):
    """Runs the command line in this process, from an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["brewhouse", *map(str, arguments)])
        with pytest.raises(SystemExit) as exited:
            main()
        return Ran(exited.value.code or 0, *capsys.readouterr())

    return run


@pytest.fixture
def save(tmp_path):
    def write(name, data):
        (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        return name

    return write
