"""Encrypts a backup in the format of age, so that the server needs only a public key."""

import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import pyrage
from pyrage import x25519

from brewhouse.errors import BrewhouseError
from brewhouse_server.settings import SettingsError

RECIPIENT = "BREWHOUSE_BACKUP_RECIPIENT"

_MAGIC = b"age-encryption.org/"


def new_identity() -> str:
    """The text of a key file, as age-keygen writes one."""
    identity = x25519.Identity.generate()
    return f"# public key: {identity.to_public()}\n{identity}\n"


def read_identities(file: Path) -> list[x25519.Identity]:
    try:
        lines = map(str.strip, file.read_text("utf-8-sig", "replace").splitlines())
        if keys := [line for line in lines if line and not line.startswith("#")]:
            return list(map(x25519.Identity.from_str, keys))
    except OSError as error:
        raise BrewhouseError(f"Can't read {file}: {error.strerror}.") from None
    except pyrage.IdentityError:
        pass
    raise BrewhouseError(f"{file} is not a private key from `brewhouse backup-key`.")


def parse_recipients(setting: str) -> list[x25519.Recipient]:
    try:
        return [x25519.Recipient.from_str(key) for key in setting.replace(",", " ").split()]
    except pyrage.RecipientError:
        raise SettingsError(
            f"{RECIPIENT} is wrong: it must be a public key (age1…) from `brewhouse backup-key`."
        ) from None


def is_encrypted(file: BinaryIO) -> bool:
    start = file.read(len(_MAGIC))
    file.seek(0)
    return start == _MAGIC


def encrypt(chunks: Iterator[bytes], out: BinaryIO, recipients: Sequence[x25519.Recipient]) -> None:
    with _relay(chunks, out) as relay:
        pyrage.encrypt_io(io.BufferedReader(relay), relay, list(recipients))


def decrypt(file: BinaryIO, name: str, out: BinaryIO, identity_file: Path) -> None:
    identities = read_identities(identity_file)
    try:
        with _relay(iter(lambda: file.read(1 << 20), b""), out) as relay:
            pyrage.decrypt_io(io.BufferedReader(relay), relay, identities)
    except pyrage.DecryptError as error:
        raise BrewhouseError(
            f"{identity_file} does not open {name} ({error}); it is another key, or the backup is "
            "damaged."
        ) from None


class _Relay(io.RawIOBase):
    """Both of pyrage's ends. It would reword their failures, and ignore that of the last write."""

    def __init__(self, chunks: Iterator[bytes], out: BinaryIO) -> None:
        self.failure: BaseException | None = None
        self._chunks = filter(None, chunks)
        self._chunk = io.BytesIO()
        self._out = out

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if count := self._chunk.readinto(buffer):
            return count
        self._chunk = io.BytesIO(self._watched(next, self._chunks, b""))
        return self._chunk.readinto(buffer)

    def write(self, data: Any) -> int:
        return int(self._watched(self._out.write, data))

    def _watched(self, step: Callable[..., Any], *arguments: object) -> Any:
        try:
            return step(*arguments)
        except BaseException as failure:
            self.failure = self.failure or failure
            raise


@contextmanager
def _relay(chunks: Iterator[bytes], out: BinaryIO) -> Iterator[_Relay]:
    relay = _Relay(chunks, out)
    try:
        yield relay
    finally:
        if relay.failure:
            raise relay.failure
