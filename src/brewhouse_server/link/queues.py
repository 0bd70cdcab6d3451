"""The two queues at each end of a link."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable

from brewhouse.internal.v1.link_pb2 import Closing, LinkRequest, Opening
from brewhouse_server.reasons import CommonReason

_MOST_UNSENT_BYTES = 32 << 20


class BatchWriter:
    """Sends in batches: whatever is added while one batch is being written forms the next.

    LinkRequest and LinkResponse have the same encoding, so both ends use this.
    """

    def __init__(self) -> None:
        self.flushed = True
        self._work = asyncio.Event()
        self._start_batch()

    def add_opening(self, opening: Opening) -> None:
        self._batch.openings.append(opening)
        self._wake()

    def add_message(self, call: int, message: bytes) -> None:
        if self._unsent_bytes > _MOST_UNSENT_BYTES:
            raise CommonReason.OVERLOADED.error("The server has too much to send.", retry_seconds=1)
        if not self._calls:
            self._wake()
        self._unsent_bytes += len(message)
        self._calls.append(call)
        self._messages.append(message)

    def add_closing(self, closing: Closing) -> None:
        self._batch.closings.append(closing)
        self._wake()

    def add_leaving(self) -> None:
        self._batch.leaving = True
        self._wake()

    async def run(self, write: Callable[[bytes], Awaitable[object]]) -> None:
        while True:
            await self._work.wait()
            self._work.clear()
            batch = self._batch
            batch.calls.extend(self._calls)
            batch.messages.extend(self._messages)
            self._start_batch()
            await write(batch.SerializeToString())
            self.flushed = not self._work.is_set()

    def _start_batch(self) -> None:
        self._batch, self._unsent_bytes = LinkRequest(), 0
        self._calls: list[int] = []
        self._messages: list[bytes] = []

    def _wake(self) -> None:
        self.flushed = False
        self._work.set()


class MessageQueue:
    """The messages of one call that its one reader has not taken yet."""

    def __init__(self) -> None:
        self.held_bytes = 0
        self.taken = 0
        """How many messages the reader has taken so far."""
        self._messages: deque[bytes] = deque()
        self._closed = False
        # Asking for the running loop costs a system call each time.
        self._loop = asyncio.get_running_loop()
        self._reader: asyncio.Future[None] | None = None

    def __len__(self) -> int:
        return len(self._messages)

    @property
    def awaited(self) -> bool:
        return self._reader is not None

    def put(self, message: bytes) -> None:
        self._messages.append(message)
        self.held_bytes += len(message)
        self._wake()

    def close(self) -> None:
        self._closed = True
        self._wake()

    async def take(self) -> bytes | None:
        """The next message, or None once the queue is closed and empty."""
        while not self._messages:
            if self._closed:
                return None
            self._reader = self._loop.create_future()
            try:
                await self._reader
            finally:
                self._reader = None
        message = self._messages.popleft()
        self.held_bytes -= len(message)
        self.taken += 1
        return message

    def _wake(self) -> None:
        if self._reader is not None and not self._reader.done():
            self._reader.set_result(None)
