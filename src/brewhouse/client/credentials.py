"""A sign-in, and the file that keeps it between runs."""

import asyncio
import json
import os
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

from brewhouse.errors import BrewhouseError

_FORMAT_VERSION = 1
_LOCK_POLL_SECONDS = 0.05


@dataclass(frozen=True)
class Credential:
    """A player's tokens, or with `access_token` alone, the secret key of an app's backend."""

    access_token: str = field(repr=False)
    refresh_token: str = field(default="", repr=False)
    player_id: str = ""


@dataclass(frozen=True)
class CredentialFile:
    """Keeps a credential where only its owner can read it. Several processes can share one."""

    path: Path

    def load(self) -> Credential | None:
        """The saved credential, if there is one."""
        try:
            saved = json.loads(self.path.read_bytes())
            version = saved["version"]
            fields = [saved["access_token"], saved["refresh_token"], saved["player_id"]]
        except FileNotFoundError:
            return None
        except OSError as error:
            raise BrewhouseError(f"Can't read {self.path}: {error.strerror}.") from error
        except (ValueError, KeyError, TypeError) as error:
            raise self._unreadable() from error
        if version != _FORMAT_VERSION or not all(isinstance(text, str) for text in fields):
            raise self._unreadable()
        return Credential(*fields)

    def save(self, credential: Credential) -> None:
        """Replaces the file in one step, so that a crash can't lose a guest's only way back in."""
        try:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile("w", dir=self.path.parent, delete=False) as draft:
                json.dump({"version": _FORMAT_VERSION, **asdict(credential)}, draft)
                draft.flush()
                os.fsync(draft.fileno())
            Path(draft.name).replace(self.path)
        except OSError as error:
            raise BrewhouseError(f"Can't write {self.path}: {error.strerror}.") from error

    def forget(self) -> None:
        """Removes the file, if it is there."""
        self.path.unlink(missing_ok=True)

    def _unreadable(self) -> BrewhouseError:
        return BrewhouseError(
            f"{self.path} isn't a credential that this release can read. Remove it, and sign in."
        )


@asynccontextmanager
async def locked(file: CredentialFile) -> AsyncIterator[None]:
    """Holds off other processes, since the server takes a reused refresh token for a theft."""
    import fcntl  # Here, so that the rest of the client also imports where there is none.

    try:
        file.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = file.path.with_suffix(".lock").open("w")
    except OSError as error:
        raise BrewhouseError(f"Can't write beside {file.path}: {error.strerror}.") from error
    with lock:
        while True:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            except BlockingIOError:
                await asyncio.sleep(_LOCK_POLL_SECONDS)
        yield
