"""What the client needs of a protocol: to carry serialized messages to a path and back."""

from collections.abc import AsyncGenerator
from typing import Protocol

SILENCE_SECONDS = 30
"""A stream is taken for dead after this long, since heartbeats are at most 20 seconds apart."""

MAX_MESSAGE_BYTES = 64 * 1024 * 1024


class Transport(Protocol):
    """Every failure is a `CallError`, and one on the way to the server is UNAVAILABLE."""

    async def unary(self, path: str, request: bytes, token: str) -> bytes: ...

    def stream(self, path: str, request: bytes, token: str) -> AsyncGenerator[bytes, None]: ...

    async def close(self) -> None: ...
