"""Finds a Redis server on this machine, or installs a packaged build of one."""

import fcntl
import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from brewhouse.errors import BrewhouseError

_OLDEST_MAJOR_VERSION = 7
_LAST_SHARED_FORMAT = (7, 2)


class Release(NamedTuple):
    product: str
    version: tuple[int, int]

    def __str__(self) -> str:
        return "{} {}.{}".format(self.product, *self.version)

    def opens_files_of(self, writer: "Release") -> bool:
        related = self.product == writer.product or writer.version <= _LAST_SHARED_FORMAT
        return related and self.version >= writer.version


def release_of(server: Path) -> Release | None:
    try:
        banner = subprocess.run([server, "--version"], capture_output=True).stdout
    except OSError:
        return None
    if not (found := re.search(rb"\bv=(\d+)\.(\d+)", banner)):
        return None
    product = "Valkey" if banner.startswith(b"Valkey") else "Redis"
    return Release(product, (int(found[1]), int(found[2])))


def ensure_redis(writer: Release | None = None) -> Path:
    """The path of a usable server. If there is none, installs one and says so.

    One that is sure to open the files of `writer` comes first, wherever it is on PATH.
    """
    if found := (writer and _find(writer)) or _find():
        return found
    _cache().mkdir(parents=True, exist_ok=True)
    log_file = _cache() / "redis-install.log"
    with log_file.open("a") as log:
        # Two stacks that start together must not both install.
        fcntl.flock(log, fcntl.LOCK_EX)
        tried = False
        for commands in _installers():
            if _find():
                break
            tried = True
            print(f"Installing Redis: {shlex.join(commands[-1])}", file=sys.stderr, flush=True)
            for command in commands:
                subprocess.run(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
    if found := _find():
        return found
    problem = f"could not be installed (see {log_file})" if tried else "is not on PATH"
    advice = "brew install redis" if sys.platform == "darwin" else "sudo apt install redis-server"
    raise BrewhouseError(
        f"Redis {_OLDEST_MAJOR_VERSION} or newer {problem}; install it with `{advice}`."
    )


def _cache() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "brewhouse"


def _find(writer: Release | None = None) -> Path | None:
    for server in _servers():
        release = release_of(server)
        if release is None or release.version[0] < _OLDEST_MAJOR_VERSION:
            continue
        if writer is None or release.opens_files_of(writer):
            return server
    return None


def _servers() -> Iterator[Path]:
    names = ("redis-server", "valkey-server")
    on_path = [Path(folder, name) for name in names for folder in os.get_exec_path() if folder]
    candidates = [*on_path, _cache() / "redis/bin/redis-server"]
    return (server for server in candidates if shutil.which(server))


def _installers() -> Iterator[list[list[str]]]:
    """The ways open to us, each a list of commands, starting with those that change the least."""
    for conda in filter(shutil.which, ("micromamba", "mamba", "conda")):
        channel = ["--override-channels", "-c", "conda-forge"]
        yield [[conda, "create", "-y", "-p", str(_cache() / "redis"), *channel, "redis-server"]]
    if shutil.which("apt-get") and os.geteuid() == 0:
        yield [["apt-get", "update"], ["apt-get", "install", "-y", "redis-server"]]
    if shutil.which("brew"):
        yield [["brew", "install", "redis"]]


if __name__ == "__main__":
    try:
        ensure_redis()
    except BrewhouseError as error:
        sys.exit(str(error))
