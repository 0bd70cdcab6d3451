"""Keeps a stream from staying silent for so long that a proxy would close it."""

import time

from google.protobuf.message import Message

from brewhouse_server.rpc.calls import Call
from brewhouse_server.store.signals import Wakeup

SILENCE_SECONDS = 15.0


class Heartbeat:
    """It is due at first, and again whenever nothing has been sent for a while."""

    def __init__(self) -> None:
        self._due_at = time.monotonic()
        self._has_waited = False

    @property
    def due(self) -> bool:
        return time.monotonic() >= self._due_at

    async def reply(self, call: Call, response: Message | bytes) -> None:
        await (call.send(response) if isinstance(response, bytes) else call.reply(response))
        self._due_at = time.monotonic() + SILENCE_SECONDS

    async def wait(self, change: Wakeup) -> None:
        """Until there may be something to send.

        The first wait ends at once, since a change may have come between the stream's first read
        and its listening, and such a change rings nothing.
        """
        if self._has_waited:
            await change.wait(max(self._due_at - time.monotonic(), 0))
        self._has_waited = True
