import subprocess
import sys

import pytest
from typer.testing import CliRunner

from brewhouse.errors import BrewhouseError
from brewhouse_cli.main import app
from brewhouse_cli.stack.data_folder import DataFolder
from brewhouse_cli.stack.secret_files import SECRET_NAMES, read_variables


def secrets(*arguments):
    return CliRunner().invoke(app, ["secrets", *map(str, arguments)], catch_exceptions=False).stdout


def test_no_two_secrets_are_alike():
    lines = [line for line in (secrets() + secrets()).splitlines() if not line.startswith("#")]
    assert len({line.split("=", 1)[1] for line in lines}) == 2 * len(SECRET_NAMES)


def test_a_file_is_private_and_its_secrets_are_not_printed(tmp_path):
    file = tmp_path / "secrets.env"
    said = secrets("-o", file)
    assert file.stat().st_mode & 0o777 == 0o600
    assert tuple(read_variables(file)) == SECRET_NAMES
    assert not any(value in said for value in read_variables(file).values())


def test_a_file_is_completed_and_nothing_in_it_is_replaced(tmp_path):
    file = tmp_path / ".env"
    file.write_bytes(b"\xef\xbb\xbfBREWHOUSE_SIGNING_KEY=mine\r\n# a note\r\nOTHER=1")
    secrets("-o", file)
    completed = file.read_text()
    assert read_variables(file).keys() == {*SECRET_NAMES, "OTHER"}
    assert read_variables(file)["BREWHOUSE_SIGNING_KEY"] == "mine"
    assert "left as it is" in secrets("-o", file)
    assert file.read_text() == completed


@pytest.mark.parametrize(("name", "why"), [("no/such/file", "Can't write"), (".", "not a regular")])
def test_a_bad_output_gets_a_sentence(tmp_path, name, why):
    with pytest.raises(BrewhouseError, match=why):
        secrets("-o", tmp_path / name)


def test_a_folder_with_games_never_gets_new_keys_silently(tmp_path):
    folder = DataFolder(tmp_path)
    with folder.claim():
        assert folder.secrets() == folder.secrets()
        (folder.redis / "appendonlydir").mkdir()
        folder.secrets_file.unlink()
        with pytest.raises(BrewhouseError, match="restore the file"):
            folder.secrets()


@pytest.mark.parametrize(
    "how", ["> $1", "> $1 && chmod 644 $1 && $0 -m brewhouse_cli secrets -o $1"]
)
def test_a_file_of_secrets_is_private_however_it_came_to_be(tmp_path, how):
    file = tmp_path / "secrets.env"
    script = f"umask 022; $0 -m brewhouse_cli secrets {how}"
    subprocess.run(["sh", "-c", script, sys.executable, file], check=True)
    assert file.stat().st_mode & 0o777 == 0o600
    assert "BREWHOUSE_SIGNING_KEY=" in file.read_text()
