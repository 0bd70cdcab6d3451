"""The backup file: a zip of manifest.json, secrets.env, and one Redis snapshot for each primary."""

import json
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from brewhouse.errors import BrewhouseError
from brewhouse.files import replacing
from brewhouse_cli.stack.secret_files import format_variables, read_variables

_FORMAT = "brewhouse-backup"
_FORMAT_VERSION = 1
_MANIFEST = "manifest.json"
_SECRETS = "secrets.env"
# What zipfile and json raise for a file that is damaged, or is something else.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError),
    *(KeyError, TypeError, ValueError),
)


class Backup(NamedTuple):
    time_ms: int
    """Everything that was acknowledged before this time is in the backup."""
    secrets: Mapping[str, str]
    snapshots: Sequence[Path]


def write_backup(backup: Backup, file: Path) -> None:
    manifest = {
        "format": _FORMAT,
        "formatVersion": _FORMAT_VERSION,
        "timeMs": backup.time_ms,
        "snapshots": len(backup.snapshots),
    }
    with replacing(file) as out, zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as bundle:
        bundle.writestr(_MANIFEST, json.dumps(manifest))
        bundle.writestr(_SECRETS, format_variables(backup.secrets))
        for number, snapshot in enumerate(backup.snapshots):
            bundle.write(snapshot, _snapshot_name(number))


def read_backup(file: Path, scratch: Path) -> Backup:
    """Unpacks the snapshots into `scratch`, which checks them too."""
    try:
        with zipfile.ZipFile(file) as bundle:
            manifest = json.loads(bundle.read(_MANIFEST))
            if manifest["format"] != _FORMAT or manifest["snapshots"] < 1:
                raise ValueError
            if manifest["formatVersion"] > _FORMAT_VERSION:
                raise BrewhouseError(f"{file} is from a later release; upgrade Brewhouse.")
            names = map(_snapshot_name, range(manifest["snapshots"]))
            snapshots = [Path(bundle.extract(name, scratch)) for name in names]
            secrets = read_variables(Path(bundle.extract(_SECRETS, scratch)))
            return Backup(int(manifest["timeMs"]), secrets, snapshots)
    except OSError as error:
        raise BrewhouseError(f"Can't read {file}: {error.strerror or error}.") from None
    except _DAMAGE:
        raise BrewhouseError(f"{file} is not a whole Brewhouse backup.") from None


def _snapshot_name(number: int) -> str:
    return f"redis-{number}.rdb"
