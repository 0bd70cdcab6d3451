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
from brewhouse_engine.deployment.files import Position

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
    deployment: str = ""
    """Its id. Empty if the backup is older than identities."""
    position: Position | None = None
    """The journal's last page before any snapshot was taken, so each has all that it tells of."""


def write_backup(backup: Backup, file: Path) -> None:
    manifest = {
        "format": _FORMAT,
        "formatVersion": _FORMAT_VERSION,
        "timeMs": backup.time_ms,
        "snapshots": len(backup.snapshots),
        "deployment": backup.deployment,
        "journalPosition": backup.position,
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
            deployment, page = manifest.get("deployment", ""), manifest.get("journalPosition")
            position = Position(*page) if page else None
            return Backup(int(manifest["timeMs"]), secrets, snapshots, deployment, position)
    except OSError as error:
        raise BrewhouseError(f"Can't read {file}: {error.strerror or error}.") from None
    except _DAMAGE:
        raise BrewhouseError(f"{file} is not a whole Brewhouse backup.") from None


def _snapshot_name(number: int) -> str:
    return f"redis-{number}.rdb"
