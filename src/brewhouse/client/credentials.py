"""A sign-in, and the file that keeps it between runs."""

import hashlib
import json
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

from filelock import AsyncFileLock

from brewhouse.errors import BrewhouseError
from brewhouse.files import replacing

_FORMAT_VERSION = 1


@dataclass(frozen=True)
class Credential:
    """A player's tokens, or with `access_token` alone, the secret key of an app's backend."""

    access_token: str = field(repr=False)
    refresh_token: str = field(default="", repr=False)
    player_id: str = ""


@dataclass(frozen=True)
class CredentialFile:
    """Keeps the credential in use where only its owner can read it. Processes can share one.

    A guest's tokens are the only key to the account, so saving one sign-in never discards another:
    each also has a file in the folder `NAME.kept`, beside this one.
    """

    path: Path

    def load(self) -> Credential | None:
        """The credential in use, if there is one."""
        return _read(self.path)

    def kept(self) -> list[Credential]:
        """Every sign-in: the one in use, and then the others, the latest first."""
        files = sorted(self._folder.glob("*.json"), key=os.path.getmtime, reverse=True)
        found: dict[str, Credential] = {}
        for credential in filter(None, map(_read, [self.path, *files])):
            found.setdefault(_device(credential), credential)
        return list(found.values())

    def latest(self, credential: Credential) -> Credential | None:
        """That sign-in as it is kept, which is newer if another process has refreshed it."""
        return self.load() if self._in_use(credential) else _read(self._copy_of(credential))

    def save(self, credential: Credential) -> None:
        """Makes it the credential in use."""
        if (displaced := self.load()) and not self._copy_of(displaced).exists():
            _write(self._copy_of(displaced), displaced)
        _write(self._copy_of(credential), credential)
        _write(self.path, credential)

    def update(self, credential: Credential) -> None:
        """Keeps a sign-in's new tokens, and doesn't change which sign-in is in use."""
        _write(self._copy_of(credential), credential)
        if self._in_use(credential):
            _write(self.path, credential)

    def forget(self) -> None:
        """Removes the credential in use, if there is one."""
        if credential := self.load():
            self._copy_of(credential).unlink(missing_ok=True)
        self.path.unlink(missing_ok=True)

    @property
    def _folder(self) -> Path:
        return self.path.with_suffix(".kept")

    def _copy_of(self, credential: Credential) -> Path:
        return self._folder / f"{_device(credential)}.json"

    def _in_use(self, credential: Credential) -> bool:
        current = self.load()
        return current is not None and _device(current) == _device(credential)


def _device(credential: Credential) -> str:
    """A name for a sign-in that outlasts refreshes: its tokens all start `KIND.PLAYER.DEVICE`."""
    start = (credential.refresh_token or credential.access_token).split(".")[:3]
    return hashlib.sha256(json.dumps(start).encode()).hexdigest()[:16]


def _read(file: Path) -> Credential | None:
    unreadable = BrewhouseError(
        f"{file} isn't a credential that this release can read. Move it away, and sign in."
    )
    try:
        saved = json.loads(file.read_bytes())
        version = saved["version"]
        fields = [saved["access_token"], saved["refresh_token"], saved["player_id"]]
    except FileNotFoundError:
        return None
    except OSError as error:
        raise BrewhouseError(f"Can't read {file}: {error.strerror}.") from error
    except (ValueError, KeyError, TypeError) as error:
        raise unreadable from error
    if version != _FORMAT_VERSION or not all(isinstance(text, str) for text in fields):
        raise unreadable
    return Credential(*fields)


def _write(file: Path, credential: Credential) -> None:
    try:
        for folder in (file.parent.parent, file.parent):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with replacing(file) as draft:
            draft.write(json.dumps({"version": _FORMAT_VERSION, **asdict(credential)}).encode())
    except OSError as error:
        raise BrewhouseError(f"Can't write {file}: {error.strerror}.") from error


@asynccontextmanager
async def locked(file: CredentialFile) -> AsyncIterator[None]:
    """Holds off other processes, since the server takes a reused refresh token for a theft."""
    # Each try is quick, and one that ran in a thread could outlive a cancelled task.
    lock = AsyncFileLock(file.path.with_suffix(".lock"), run_in_executor=False)
    try:
        file.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        await lock.acquire()
    except OSError as error:
        raise BrewhouseError(f"Can't write beside {file.path}: {error.strerror}.") from error
    try:
        yield
    finally:
        await lock.release()
