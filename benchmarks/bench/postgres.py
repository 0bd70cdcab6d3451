"""A temporary PostgreSQL with its default, durable settings."""

import os
import pwd
import secrets
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from brewhouse.errors import BrewhouseError
from brewhouse_cli.stack.child import Child
from brewhouse_cli.stack.ports import LOOPBACK, free_port

_START_SECONDS = 60


def programs() -> Path:
    """The folder of PostgreSQL's server programs, which Debian keeps off PATH."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = shutil.which("initdb") or next(reversed(debian), None)
    if initdb is None:
        raise BrewhouseError("This needs PostgreSQL; install it with: sudo apt install postgresql")
    return Path(initdb).resolve().parent


@contextmanager
def postgres() -> Iterator[tuple[Child, str]]:
    """The server, and its URL."""
    folder_of_programs, port, password = programs(), str(free_port()), secrets.token_hex(16)
    with tempfile.TemporaryDirectory(prefix="brewhouse-postgres-") as name:
        folder, as_user = Path(name), []
        (folder / "password").write_text(password)
        if os.geteuid() == 0:
            # PostgreSQL refuses to run as root.
            user = pwd.getpwnam("nobody")
            os.chown(folder, user.pw_uid, user.pw_gid)
            as_user = [
                "setpriv",
                f"--reuid={user.pw_uid}",
                f"--regid={user.pw_gid}",
                "--clear-groups",
            ]
        data = ["-D", str(folder / "data")]
        sign_in = ["-U", "bench", "-A", "scram-sha-256", f"--pwfile={folder / 'password'}"]
        initdb = [*as_user, str(folder_of_programs / "initdb"), *data, *sign_in, "-E", "UTF8"]
        subprocess.run(initdb, check=True, stdout=subprocess.DEVNULL, cwd=folder)

        address = ["-h", LOOPBACK, "-p", port]
        command = [*as_user, str(folder_of_programs / "postgres"), *data, *address, "-k", name]
        server = Child("postgres", command, folder / "postgres.log")
        server.start()
        try:
            deadline = time.monotonic() + _START_SECONDS
            while subprocess.run([folder_of_programs / "pg_isready", "-q", *address]).returncode:
                if not server.running or time.monotonic() > deadline:
                    raise BrewhouseError(f"PostgreSQL did not start: {server.last_words()}")
                time.sleep(0.1)
            yield server, f"postgres://bench:{password}@{LOOPBACK}:{port}/postgres"
        finally:
            # SIGTERM would wait for every client to leave.
            server.send_signal(signal.SIGINT)
            server.stop()
