"""Private: keeps the cost of a packed file, which may come from anyone, in step with its size."""

import zlib
from contextlib import suppress
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

GZIP_MAGIC = b"\x1f\x8b"
TOO_DENSE = "unpacks to far more than real games do"

# zipfile unpacks the other methods with no bound, whatever size is asked for.
_BOUNDED_METHODS = (ZIP_STORED, ZIP_DEFLATED)
_FREE_CHARACTERS = 8 << 20
_MAX_RATIO = 100
_LINE_COST = 200
"""Handling a line costs about as much as this many characters."""
_MAX_ARCHIVE_LINE_BYTES = 4 << 20


class Expansion:
    """Counts the lines that come out of a packed file."""

    def __init__(self) -> None:
        self._cost = 0

    def allows(self, line: str | bytes, packed_bytes: int) -> bool:
        self._cost += len(line) + _LINE_COST
        return self._cost <= _FREE_CHARACTERS + _MAX_RATIO * packed_bytes


def read_member(packed: ZipFile, name: str) -> bytes:
    """Never unpacks more than the file's stated size, which the caller has checked."""
    member = packed.getinfo(name)
    if member.compress_type not in _BOUNDED_METHODS:
        raise BadZipFile("Only deflate is read.")
    with packed.open(member) as file:
        return file.read(member.file_size)


def why_too_costly(archive: Path) -> str | None:
    """What makes a zip of JSON lines unfit to parse. Damage is left for its reader to name."""
    expansion, size = Expansion(), archive.stat().st_size
    damage = suppress(BadZipFile, EOFError, OSError, RuntimeError, ValueError, zlib.error)
    with damage, ZipFile(archive) as packed:
        for member in packed.infolist():
            if not member.filename.endswith(".jsonl"):
                continue
            if member.compress_type not in _BOUNDED_METHODS:
                return "is not packed in the usual way, with deflate"
            with damage, packed.open(member) as file:
                while line := file.readline(_MAX_ARCHIVE_LINE_BYTES):
                    if file.tell() == len(line) and line.startswith(GZIP_MAGIC):
                        return "holds a file that is packed twice"
                    if len(line) == _MAX_ARCHIVE_LINE_BYTES or not expansion.allows(line, size):
                        return TOO_DENSE
    return None
