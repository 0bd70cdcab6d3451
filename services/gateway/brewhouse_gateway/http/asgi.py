"""The little of ASGI that the gateway needs."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any

Scope = dict[str, Any]
Receive = Callable[[], Awaitable[Any]]
Send = Callable[[Any], Awaitable[None]]


def request_headers(scope: Scope) -> dict[str, str]:
    """By lower-case name. The values of a repeated header are joined, in order."""
    headers: dict[str, str] = {}
    for raw_name, raw_value in scope["headers"]:
        name, value = raw_name.decode("latin-1"), raw_value.decode("latin-1")
        headers[name] = f"{headers[name]},{value}" if name in headers else value
    return headers


def encoded(headers: Mapping[str, str]) -> list[tuple[bytes, bytes]]:
    return [(name.encode("latin-1"), value.encode("latin-1")) for name, value in headers.items()]


async def respond(send: Send, status: int, headers: Mapping[str, str], body: bytes = b"") -> None:
    length = {"content-length": str(len(body))} if body else {}
    start = {"type": "http.response.start", "status": status}
    await send({**start, "headers": encoded({**headers, **length})})
    await send({"type": "http.response.body", "body": body})


async def respond_with_text(send: Send, status: int, text: str) -> None:
    headers = {"content-type": "text/plain; charset=utf-8", "cache-control": "no-store"}
    await respond(send, status, headers, f"{text}\n".encode())
