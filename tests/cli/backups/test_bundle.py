import json
import random
import zipfile

import pytest

from brewhouse.errors import BrewhouseError
from brewhouse_cli.backups.bundle import Backup, read_backup, write_backup


@pytest.fixture
def file(tmp_path):
    snapshot = tmp_path / "one.rdb"
    snapshot.write_bytes(b"REDIS" * 100)
    write_backup(Backup(7, {"BREWHOUSE_SIGNING_KEY": "key"}, [snapshot]), tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


def contents(file):
    backup = read_backup(file, file.parent / "scratch")
    return backup.time_ms, backup.secrets, [one.read_bytes() for one in backup.snapshots]


def test_a_backup_is_private_and_reads_back(file):
    assert file.stat().st_mode & 0o077 == 0
    assert contents(file) == (7, {"BREWHOUSE_SIGNING_KEY": "key"}, [b"REDIS" * 100])


def test_a_damaged_backup_is_refused_or_is_as_good_as_new(file):
    whole, expected, chance, refusals = file.read_bytes(), contents(file), random.Random(1), 0
    for _ in range(300):
        at = chance.randrange(len(whole))
        file.write_bytes(whole[:at] + chance.choice([b"", chance.randbytes(1) + whole[at + 1 :]]))
        try:
            assert contents(file) == expected
        except BrewhouseError:
            refusals += 1
    assert refusals > 200


def test_a_backup_of_a_later_format_asks_for_an_upgrade(file):
    with zipfile.ZipFile(file, "w") as bundle:
        manifest = {"format": "brewhouse-backup", "formatVersion": 2, "snapshots": 1}
        bundle.writestr("manifest.json", json.dumps(manifest))

    with pytest.raises(BrewhouseError, match="upgrade"):
        contents(file)
