"""One connection to the HTTP port."""

import asyncio
import time
from typing import Any

from aiohttp import StreamReader

from brewhouse_gateway.limits.sizes import LARGEST_HEAD

_REQUEST_SECONDS = 60
_MOST_WAITING_BYTES = 2 << 20


class Connection(asyncio.Protocol):
    """Stands before aiohttp's protocol, to hang up on requests that are slow, or pile up unserved.

    By itself, aiohttp would queue 32 requests, each with all its headers at their largest.
    """

    transport: asyncio.Transport

    def __init__(self, http: asyncio.Protocol) -> None:
        self.busy = False
        """Whether a request's headers have arrived, and its response is not finished."""
        self.is_socket = False
        self.deadline: float | None = None
        """By when the rest of a request must have arrived."""
        self.lost: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self.writable = asyncio.Event()
        """For writers who share it. Cancelling one who waits in aiohttp would cancel them all."""
        self.writable.set()
        self._http = http
        self._timer: asyncio.TimerHandle | None = None
        self._body: StreamReader | None = None
        self._waiting_bytes = 0
        """About how much has arrived for requests that have not begun to be served."""

    def connection_made(self, transport: Any) -> None:
        self.transport = transport
        self._expect_request()
        self._http.connection_made(transport)

    def data_received(self, data: bytes) -> None:
        if not self.busy:
            self._expect_request()
        if not self.is_socket and (self._body is None or self._body.is_eof()):
            self._waiting_bytes += len(data)
        if self._waiting_bytes > _MOST_WAITING_BYTES:
            self.transport.abort()
        else:
            self._http.data_received(data)

    def pause_writing(self) -> None:
        self.writable.clear()
        self._http.pause_writing()

    def resume_writing(self) -> None:
        self.writable.set()
        self._http.resume_writing()

    def connection_lost(self, exc: Exception | None) -> None:
        if self._timer:
            self._timer.cancel()
        self.lost.set_result(None)
        self._http.connection_lost(exc)

    def begin_request(self, body: StreamReader) -> None:
        self.busy, self._body = True, body
        # Twice the room, for line breaks and the lengths of chunks.
        self._waiting_bytes = max(0, self._waiting_bytes - 2 * LARGEST_HEAD - body.total_bytes)
        # If it came while the last one was being answered, its time has not yet begun.
        self._expect_request()

    def _expect_request(self) -> None:
        self.deadline = self.deadline or time.monotonic() + _REQUEST_SECONDS
        if self._timer is None:
            self._check_deadline()

    def _check_deadline(self) -> None:
        self._timer = None
        if self.deadline is None:
            return
        if (seconds := self.deadline - time.monotonic()) > 0:
            self._timer = self.lost.get_loop().call_later(seconds, self._check_deadline)
        else:
            self.transport.abort()
