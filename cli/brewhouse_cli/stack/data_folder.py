"""The folder in which a local stack keeps its secrets, Redis's data and the logs."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from brewhouse.errors import BrewhouseError
from brewhouse.files import make_private
from brewhouse_cli.stack.secret_files import (
    SECRET_NAMES,
    format_variables,
    new_secrets,
    read_variables,
    write_privately,
)

DEFAULT_DATA_DIR = Path(".brewhouse")

# The Redis of a stack that was just killed holds the lock for a moment longer.
_LOCK_SECONDS = 1.0


class FolderInUseError(BrewhouseError):
    """Another process has claimed the folder."""


class DataFolder:
    def __init__(self, path: Path) -> None:
        self.path = path.expanduser().absolute()
        self.redis = self.path / "redis"
        self.logs = self.path / "logs"
        self.journal = self.path / "journal"
        self.secrets_file = self.path / "secrets.env"
        self.settings_file = self.path / "settings.env"
        self.running_file = self.path / "running.env"

    @contextmanager
    def claim(self) -> Iterator[int]:
        """Creates and locks the folder. A child that inherits the descriptor keeps it locked."""
        for folder in (self.path, self.redis, self.logs):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with ExitStack() as held:
            # The file can be deleted, so the folder itself is locked. A network file system shows
            # other machines only the lock on a file, so that is taken too.
            folder_lock = os.open(self.path, os.O_RDONLY)
            held.callback(os.close, folder_lock)
            self._lock(folder_lock)
            self._lock(held.enter_context((self.path / "lock").open("a")).fileno())
            held.callback(self.running_file.unlink, missing_ok=True)
            private = (self.redis, self.secrets_file, self.settings_file)
            for holds_secrets in filter(Path.exists, private):
                make_private(holds_secrets)
            yield folder_lock

    def check_redis_files(self) -> None:
        """With no manifest, Redis would start empty and then write over the files that it has."""
        manifest = self.redis / "appendonlydir/appendonly.aof.manifest"
        data = [*self.redis.rglob("*.aof"), *self.redis.rglob("*.rdb")]
        if data and not manifest.exists():
            raise BrewhouseError(
                f"{manifest} is missing, so Redis would ignore the data beside it; put the file "
                "back, or restore a backup into a new folder."
            )

    def secrets(self) -> dict[str, str]:
        """The folder's secrets, which are made the first time."""
        if not self.secrets_file.exists() and not any(self.redis.iterdir()):
            write_privately(self.secrets_file, format_variables(new_secrets()))
        found = read_variables(self.secrets_file) if self.secrets_file.exists() else {}
        if missing := [name for name in SECRET_NAMES if name not in found]:
            raise BrewhouseError(
                f"{self.secrets_file} lacks {missing[0]}; restore the file, or go on with new "
                f"keys: `brewhouse secrets --output {self.secrets_file}`."
            )
        return found

    def running_settings(self) -> dict[str, str]:
        """The variables by which a tool reaches the stack that runs here, Redis included."""
        try:
            return read_variables(self.running_file)
        except (FileNotFoundError, NotADirectoryError):
            raise BrewhouseError(
                f"No Brewhouse is running on {self.path}; start one with `brewhouse up`."
            ) from None
        except OSError as error:
            raise BrewhouseError(f"Can't read {self.running_file}: {error.strerror}.") from None

    def _lock(self, descriptor: int) -> None:
        deadline = time.monotonic() + _LOCK_SECONDS
        while not _try_lock(descriptor):
            if time.monotonic() > deadline:
                raise FolderInUseError(
                    f"Another Brewhouse is running on {self.path}; "
                    "stop it, or choose another folder with --data-dir."
                )
            time.sleep(0.05)


def _try_lock(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
