import json
import random
import zipfile

import pytest

from brewhouse.errors import BrewhouseError
from brewhouse_cli.backups.bundle import Backup, pack
from brewhouse_cli.backups.opening import open_backup
from brewhouse_cli.backups.saved_settings import SavedSettings

BACKUP = Backup(7, {"BREWHOUSE_SIGNING_KEY": "key"}, SavedSettings("A=b\n", {"x.toml": b"cards"}))


@pytest.fixture
def file(tmp_path):
    (tmp_path / "backup.zip").write_bytes(b"".join(pack(BACKUP, [[b"REDIS"] * 100])))
    return tmp_path / "backup.zip"


def contents(file):
    backup, snapshots = open_backup(str(file), None, file.parent, print)
    return backup, [one.read_bytes() for one in snapshots]


def test_a_backup_reads_back(file):
    assert contents(file) == (BACKUP, [b"REDIS" * 100])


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
        manifest = {"format": "brewhouse-backup", "formatVersion": 3, "snapshots": 1}
        bundle.writestr("manifest.json", json.dumps(manifest))

    with pytest.raises(BrewhouseError, match="upgrade"):
        contents(file)
