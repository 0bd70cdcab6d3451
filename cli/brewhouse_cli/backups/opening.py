"""Fetches, decrypts and unpacks the backup that a restore was given."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryFile

from brewhouse_cli.backups.bundle import Backup, unpack
from brewhouse_cli.backups.encryption import decrypt, is_encrypted
from brewhouse_cli.backups.scratch import writing_scratch
from brewhouse_cli.backups.storage import locate, newest
from brewhouse_server.settings import SettingsError


def open_backup(
    source: str, identity_file: Path | None, scratch: Path, say: Callable[[str], None]
) -> tuple[Backup, list[Path]]:
    """A folder or a prefix stands for its newest backup."""
    storage, name = locate(source)
    if name is None:
        name = newest(storage)
        say(f"The newest backup is {storage.url(name)}.")
    url = storage.url(name)
    with storage.open(name) as file:
        if not is_encrypted(file):
            with writing_scratch():
                return unpack(file, url, scratch)
        if identity_file is None:
            raise SettingsError(f"{url} is encrypted; give its private key with --identity FILE.")
        with writing_scratch(), TemporaryFile(dir=scratch) as plain:
            decrypt(file, url, plain, identity_file)
            return unpack(plain, url, scratch)
