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

from brewhouse.errors import BrewhouseError

_OLDEST_MAJOR_VERSION = 7


def ensure_redis() -> Path:
    """The path of a usable server. If there is none, installs one and says so."""
    if found := _find():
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


def _find() -> Path | None:
    for name in ("redis-server", "valkey-server", _cache() / "redis/bin/redis-server"):
        if (path := shutil.which(name)) and _major_version(path) >= _OLDEST_MAJOR_VERSION:
            return Path(path)
    return None


def _major_version(server: str) -> int:
    try:
        banner = subprocess.run([server, "--version"], capture_output=True).stdout
    except OSError:
        return 0
    found = re.search(rb"\bv=(\d+)\.", banner)
    return int(found[1]) if found else 0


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
