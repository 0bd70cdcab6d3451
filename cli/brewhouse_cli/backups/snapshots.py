"""Takes a snapshot of a Redis primary, by asking for one as a new replica would."""

import asyncio
import ssl
from pathlib import Path

from brewhouse.errors import BrewhouseError
from brewhouse_server.settings import Address, RedisSettings
from brewhouse_server.store.commands import Command, pack

_SILENCE_SECONDS = 120
_STREAMED = b"$EOF:"
_CHUNK_BYTES = 1 << 20


async def save_snapshot(settings: RedisSettings, address: Address, file: Path) -> None:
    """Redis forks to write it, so it is of one instant, and play goes on meanwhile."""
    tls = None
    if settings.redis_tls:
        tls = ssl.create_default_context()
        if settings.redis_ca_file:
            tls.load_verify_locations(settings.redis_ca_file)
    try:
        connecting = asyncio.open_connection(*address, ssl=tls)
        reader, writer = await asyncio.wait_for(connecting, settings.redis_timeout_seconds)
        try:
            for command in _requests(settings):
                writer.write(pack(command))
                answer = await _answer(reader)
            if answer.startswith(_STREAMED):
                await _copy_until(reader, answer.removeprefix(_STREAMED), file)
            else:
                await _copy(reader, int(answer[1:]), file)
        finally:
            writer.close()
    except (OSError, EOFError) as error:
        raise BrewhouseError(f"The snapshot of {address} failed: {error!r}.") from None


def _requests(settings: RedisSettings) -> list[Command]:
    # Offered `eof`, Redis streams the snapshot, and leaves no dump.rdb on its own disk.
    requests: list[Command] = [("REPLCONF", "capa", "eof", "rdb-only", 1), ("SYNC",)]
    if settings.redis_password:
        password = settings.redis_password.get_secret_value()
        requests.insert(0, ("AUTH", settings.redis_username or "default", password))
    return requests


async def _answer(reader: asyncio.StreamReader) -> bytes:
    line = b""
    # While it writes the snapshot, Redis sends empty lines to show that it is alive.
    while not line:
        line = (await asyncio.wait_for(reader.readuntil(b"\n"), _SILENCE_SECONDS)).strip()
    if line.startswith(b"-"):
        raise BrewhouseError(
            f"Redis refused to send a snapshot ({line[1:].decode(errors='replace')}); "
            "a hosted one has its own backups, for `brewhouse restore --in-place`."
        )
    return line


async def _copy(reader: asyncio.StreamReader, size: int, file: Path) -> None:
    with file.open("wb") as out:
        while left := size - out.tell():
            reading = reader.readexactly(min(left, _CHUNK_BYTES))
            out.write(await asyncio.wait_for(reading, _SILENCE_SECONDS))


async def _copy_until(reader: asyncio.StreamReader, mark: bytes, file: Path) -> None:
    tail = b""
    with file.open("wb") as out:
        while tail != mark:
            chunk = await asyncio.wait_for(reader.read(_CHUNK_BYTES), _SILENCE_SECONDS)
            if not chunk:
                raise EOFError
            out.write(chunk)
            tail = (tail + chunk)[-len(mark) :]
        out.truncate(out.tell() - len(mark))
