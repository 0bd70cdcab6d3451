"""Where backups are kept: in a file, or under dated names in a folder or an S3 prefix."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, BinaryIO

import fsspec

from brewhouse.errors import BrewhouseError
from brewhouse.files import replacing
from brewhouse_cli.backups.failures import writing_to
from brewhouse_server.settings import SettingsError

_DATED = re.compile(r"brewhouse-\d{8}T\d{6}Z-(?P<deployment>\w*)\.zip(\.age)?")
_SUFFIXES = (".zip", ".age")
_PART_BYTES = 16 << 20


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def url(self, name: str) -> str:
        return str(self.path / name)

    def names(self) -> list[str]:
        with self._failing_to("list", ""):
            return [file.name for file in self.path.iterdir()]

    @contextmanager
    def create(self, name: str) -> Iterator[BinaryIO]:
        """The file exists only once it is whole."""
        with writing_to(self.path / name), replacing(self.path / name) as out:
            yield out

    @contextmanager
    def open(self, name: str) -> Iterator[BinaryIO]:
        with self._failing_to("read", name), (self.path / name).open("rb") as file:
            yield file

    def delete(self, name: str) -> None:
        with self._failing_to("delete", name):
            (self.path / name).unlink()

    @contextmanager
    def _failing_to(self, verb: str, name: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise BrewhouseError(f"Can't {verb} {self.url(name)}: {error.strerror}.") from None


class Bucket:
    def __init__(self, prefix: str) -> None:
        self._prefix = prefix.rstrip("/")
        try:
            self._files = fsspec.filesystem("s3", use_listings_cache=False)
        except ImportError:
            raise SettingsError(f"{prefix} can't be used; install brewhouse[s3].") from None

    def url(self, name: str) -> str:
        return f"{self._prefix}/{name}"

    def names(self) -> list[str]:
        with self._failing_to("list", ""):
            return [path.rpartition("/")[2] for path in self._files.ls(self._prefix, detail=False)]

    @contextmanager
    def create(self, name: str) -> Iterator[BinaryIO]:
        """Without the transaction, closing the file would publish one that was cut short."""
        with (
            self._failing_to("write", name),
            self._files.transaction,
            self._open(name, "wb") as out,
        ):
            yield out

    @contextmanager
    def open(self, name: str) -> Iterator[BinaryIO]:
        with self._failing_to("read", name), self._open(name, "rb") as file:
            yield file

    def delete(self, name: str) -> None:
        with self._failing_to("delete", name):
            self._files.rm_file(self.url(name))

    def _open(self, name: str, mode: str) -> Any:
        return self._files.open(self.url(name), mode, block_size=_PART_BYTES)

    @contextmanager
    def _failing_to(self, verb: str, name: str) -> Iterator[None]:
        try:
            yield
        except BrewhouseError:
            raise
        except Exception as error:
            # s3fs passes on the errors of botocore and aiohttp, besides its own.
            why = "there is no such thing" if isinstance(error, FileNotFoundError) else error
            raise BrewhouseError(f"Can't {verb} {self.url(name)}: {why}.") from None


Storage = Folder | Bucket


def locate(target: str) -> tuple[Storage, str | None]:
    """Where that is, and the file's name there, unless it names a folder or a prefix."""
    if "://" not in target:
        path = Path(target)
        is_folder = target.endswith("/") or path.is_dir()
        return (Folder(path), None) if is_folder else (Folder(path.parent), path.name)
    if not re.fullmatch(r"s3://[^/].*", target):
        raise SettingsError(f"{target} must be a file, a folder, or s3://bucket/prefix.")
    prefix, _, name = target.rpartition("/")
    if name.endswith(_SUFFIXES) and prefix != "s3:/":
        return Bucket(prefix), name
    return Bucket(target), None


def dated_name(time_ms: int, deployment: str, encrypted: bool) -> str:
    time = datetime.fromtimestamp(time_ms / 1000, UTC)
    return f"brewhouse-{time:%Y%m%dT%H%M%SZ}-{deployment[:8]}.zip{'.age' * encrypted}"


def prune(storage: Storage, written: str, keep: int) -> list[str]:
    """Only this deployment's go, so a server that has lost its data deletes no good backup."""
    dated = _dated(storage)
    others = [name for name in dated if dated[name] == dated.get(written) and name != written]
    old = sorted(others, reverse=True)[keep - 1 :]
    for name in old:
        storage.delete(name)
    return old


def newest(storage: Storage) -> str:
    dated = _dated(storage)
    if not dated:
        raise BrewhouseError(f"{storage.url('')} holds no backup with a dated name.")
    latest = {deployment: name for name, deployment in sorted(dated.items())}
    if len(latest) > 1:
        choices = " or ".join(map(storage.url, latest.values()))
        raise BrewhouseError(f"Those are backups of several deployments; name one: {choices}.")
    return max(dated)


def _dated(storage: Storage) -> dict[str, str]:
    """Each backup's deployment, by its name."""
    matches = filter(None, map(_DATED.fullmatch, storage.names()))
    return {found[0]: found["deployment"] for found in matches}
