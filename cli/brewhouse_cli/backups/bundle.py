"""The backup file: a zip of a manifest, keys, settings, and a Redis snapshot for each primary."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import BinaryIO, NamedTuple

from brewhouse.errors import BrewhouseError
from brewhouse_cli.backups.saved_settings import SavedSettings
from brewhouse_cli.stack.secret_files import format_variables, read_variables
from brewhouse_engine.deployment.files import Position

_FORMAT = "brewhouse-backup"
_FORMAT_VERSION = 2
"""Version 1 has no settings, and is never for a move."""
_MANIFEST = "manifest.json"
_SECRETS = "secrets.env"
_SETTINGS = "settings.env"
# What zipfile and json raise for a file that is damaged, or is something else.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError),
    *(KeyError, TypeError, ValueError),
)


class Backup(NamedTuple):
    """All that the file holds beside its snapshots."""

    time_ms: int
    """Everything that was acknowledged before this time is in the backup."""
    secrets: Mapping[str, str]
    settings: SavedSettings
    deployment: str = ""
    """Its id. Empty if the backup is older than identities."""
    position: Position | None = None
    """The journal's last page before any snapshot was taken, so each has all that it tells of."""
    for_move: bool = False
    """Whether the server had stopped, and was kept from ever serving again."""


class _Outflow(io.BytesIO):
    """Can't seek, so that zipfile never goes back to what has been taken from it."""

    def seek(self, *_: object) -> int:
        raise io.UnsupportedOperation

    def tell(self) -> int:
        raise io.UnsupportedOperation

    def take(self) -> bytes:
        data = self.getvalue()
        super().seek(0)
        self.truncate()
        return data


def pack(backup: Backup, snapshots: Sequence[Iterable[bytes]]) -> Iterator[bytes]:
    """The file's bytes, as the snapshots arrive, so that it needs no disk and little memory."""
    manifest = {
        "format": _FORMAT,
        "formatVersion": _FORMAT_VERSION,
        "timeMs": backup.time_ms,
        "snapshots": len(snapshots),
        "deployment": backup.deployment,
        "journalPosition": backup.position,
        "rulesetFiles": list(backup.settings.rulesets),
        "forMove": backup.for_move,
    }
    out = _Outflow()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as bundle:
        bundle.writestr(_MANIFEST, json.dumps(manifest))
        bundle.writestr(_SECRETS, format_variables(backup.secrets))
        bundle.writestr(_SETTINGS, backup.settings.text.encode(errors="surrogateescape"))
        for number, ruleset in enumerate(backup.settings.rulesets.values()):
            bundle.writestr(_ruleset_name(number), ruleset)
        for number, snapshot in enumerate(snapshots):
            with bundle.open(_snapshot_name(number), "w", force_zip64=True) as member:
                for chunk in snapshot:
                    member.write(chunk)
                    yield out.take()
    yield out.take()


def unpack(file: BinaryIO, name: str, scratch: Path) -> tuple[Backup, list[Path]]:
    """Puts the snapshots in `scratch`, which checks them too."""
    try:
        with zipfile.ZipFile(file) as bundle:
            manifest = json.loads(bundle.read(_MANIFEST))
            if manifest["format"] != _FORMAT or manifest["snapshots"] < 1:
                raise ValueError
            if manifest["formatVersion"] > _FORMAT_VERSION:
                raise BrewhouseError(f"{name} is from a later release; upgrade Brewhouse.")
            members = map(_snapshot_name, range(manifest["snapshots"]))
            snapshots = [Path(bundle.extract(member, scratch)) for member in members]
            settings = SavedSettings("", {})
            if manifest["formatVersion"] > 1:
                settings = _settings(bundle, manifest["rulesetFiles"])
            page = manifest.get("journalPosition")
            backup = Backup(
                int(manifest["timeMs"]),
                read_variables(Path(bundle.extract(_SECRETS, scratch))),
                settings,
                manifest.get("deployment", ""),
                Position(*page) if page else None,
                manifest.get("forMove", False),
            )
            return backup, snapshots
    except _DAMAGE:
        raise BrewhouseError(f"{name} is not a whole Brewhouse backup.") from None


def _settings(bundle: zipfile.ZipFile, ruleset_files: Sequence[str]) -> SavedSettings:
    rulesets = {path: bundle.read(_ruleset_name(n)) for n, path in enumerate(ruleset_files)}
    return SavedSettings(bundle.read(_SETTINGS).decode(errors="surrogateescape"), rulesets)


def _snapshot_name(number: int) -> str:
    return f"redis-{number}.rdb"


def _ruleset_name(number: int) -> str:
    return f"ruleset-{number}.toml"
