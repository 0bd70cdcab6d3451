"""Takes a snapshot of each Redis primary, by asking for one as a new replica would."""

import asyncio
import socket
import ssl
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from io import BufferedReader
from typing import IO

from brewhouse.errors import BrewhouseError
from brewhouse_cli.backups.scratch import writing_scratch
from brewhouse_server.settings import Address, RedisSettings
from brewhouse_server.store.commands import Argument, pack
from brewhouse_server.store.connections import FAILURES, ask_node, certificate_names, tls_context

_SILENCE_SECONDS = 120
_STREAMED = b"$EOF:"
_CHUNK_BYTES = 1 << 20
_CLOSED = "Redis closed the connection, and its log says why"
_DISKLESS = "repl-diskless-sync"
# Sentinels remember every replica that they see for ever, even on port 0, but can't note this one.
_NO_PORT = -1


@contextmanager
def snapshots(
    settings: RedisSettings, primaries: Sequence[Address]
) -> Iterator[list[Iterator[bytes]]]:
    """Redis forks to write each, so it is of one instant, and play goes on meanwhile.

    A Cluster's are taken together. Redis drops a reader that keeps it waiting, so all but the first
    wait their turn in temporary files.
    """
    with ThreadPoolExecutor(len(primaries)) as threads, ExitStack() as held:
        first, *others = (held.enter_context(_snapshot(settings, one)) for one in primaries)
        yield [first, *(_read_back(threads.submit(_spool, chunks)) for chunks in others)]


def _spool(chunks: Iterator[bytes]) -> IO[bytes]:
    with writing_scratch():
        file = tempfile.TemporaryFile()  # noqa: SIM115
        file.writelines(chunks)
        file.seek(0)
    return file


def _read_back(spooling: Future[IO[bytes]]) -> Iterator[bytes]:
    with spooling.result() as file:
        while chunk := file.read(_CHUNK_BYTES):
            yield chunk


@contextmanager
def _snapshot(settings: RedisSettings, address: Address) -> Iterator[Iterator[bytes]]:
    with ExitStack() as held:
        with _talking_to(address):
            held.enter_context(_diskless(settings, address))
            connection = held.enter_context(_connect(settings, address))
            held.callback(_hang_up, connection)
            reader = connection.makefile("rb")

            def ask(*command: Argument) -> None:
                connection.sendall(pack(command))
                _answer(reader)

            if settings.redis_password:
                password = settings.redis_password.get_secret_value()
                ask("AUTH", settings.redis_username or "default", password)
            ask("REPLCONF", "capa", "eof", "rdb-only", 1, "listening-port", _NO_PORT)
            connection.sendall(pack(("SYNC",)))
        yield _chunks(reader, address)


def _connect(settings: RedisSettings, address: Address) -> socket.socket:
    def to(name: str) -> socket.socket:
        connection = socket.create_connection(address, settings.redis_timeout_seconds)
        if settings.redis_tls:
            connection = tls_context(settings).wrap_socket(connection, server_hostname=name)
        connection.settimeout(_SILENCE_SECONDS)
        return connection

    *names, last = certificate_names(settings, address)
    for name in names:
        with suppress(ssl.SSLCertVerificationError):
            return to(name)
    return to(last)


def _hang_up(connection: socket.socket) -> None:
    """Unlike closing, this wakes a thread that is reading."""
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


@contextmanager
def _diskless(settings: RedisSettings, address: Address) -> Iterator[None]:
    """Without this setting Redis would leave the snapshot on its own disk, as dump.rdb."""
    changed = asyncio.run(_switch_diskless(settings, address, "yes"))
    try:
        yield
    finally:
        if changed:
            asyncio.run(_switch_diskless(settings, address, "no"))


async def _switch_diskless(settings: RedisSettings, address: Address, value: str) -> bool:
    """Whether that changed it. A Redis that hides its configuration may still send a snapshot."""
    with suppress(*FAILURES):
        if value.encode() not in await ask_node(settings, address, "CONFIG", "GET", _DISKLESS):
            await ask_node(settings, address, "CONFIG", "SET", _DISKLESS, value)
            return True
    return False


def _chunks(reader: BufferedReader, address: Address) -> Iterator[bytes]:
    with _talking_to(address), reader:
        header = _answer(reader)
        if header.startswith(_STREAMED):
            mark, tail = header.removeprefix(_STREAMED), b""
            while tail != mark:
                data = tail + _some(reader, _CHUNK_BYTES)
                tail = data[-len(mark) :]
                yield data[: -len(mark)]
        else:
            left = int(header[1:])
            while left:
                chunk = _some(reader, min(left, _CHUNK_BYTES))
                left -= len(chunk)
                yield chunk


def _some(reader: BufferedReader, most: int) -> bytes:
    if not (data := reader.read1(most)):
        raise ConnectionError(_CLOSED)
    return data


def _answer(reader: BufferedReader) -> bytes:
    # While it writes the snapshot, Redis sends empty lines to show that it is alive.
    while (line := reader.readline()) == b"\n":
        pass
    if not line:
        raise ConnectionError(_CLOSED)
    if line.startswith(b"-"):
        raise BrewhouseError(
            f"Redis refused to send a snapshot ({line[1:].strip().decode(errors='replace')}); "
            "a hosted one has its own backups, for `brewhouse restore --in-place`."
        )
    return line.strip()


@contextmanager
def _talking_to(address: Address) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BrewhouseError(f"The snapshot of {address} failed: {error}.") from None
