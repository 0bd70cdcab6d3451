"""gRPC-Web in base64, which the official browser client sends unless told otherwise."""

import base64
import binascii
import re

from connectrpc.code import Code
from connectrpc.errors import ConnectError
from starlette.types import Message, Receive, Send

TEXT_TYPE = "application/grpc-web-text"
BINARY_TYPE = "application/grpc-web"

# A sender may pad each piece that it flushes, so a body can be several base64 texts end to end.
_PADDED_TEXT = re.compile(b"[^=]+=*|=+")


def decoding(receive: Receive) -> Receive:
    unread = b""

    async def receive_binary() -> Message:
        nonlocal unread
        message = await receive()
        if message["type"] != "http.request":
            return message
        text = unread + b"".join(message.get("body", b"").split())
        whole = len(text) - len(text) % 4 if message.get("more_body") else len(text)
        unread = text[whole:]
        return {**message, "body": _decode(text[:whole])}

    return receive_binary


def encoding(send: Send) -> Send:
    async def send_text(message: Message) -> None:
        if message["type"] == "http.response.start":
            message["headers"] = [_as_text(*header) for header in message["headers"]]
        else:
            message["body"] = base64.b64encode(message["body"])
        await send(message)

    return send_text


def _decode(text: bytes) -> bytes:
    try:
        return b"".join(base64.b64decode(one, validate=True) for one in _PADDED_TEXT.findall(text))
    except binascii.Error:
        raise ConnectError(Code.INVALID_ARGUMENT, "its body is not base64") from None


def _as_text(name: bytes, value: bytes) -> tuple[bytes, bytes]:
    if name == b"content-type":
        return name, value.replace(BINARY_TYPE.encode(), TEXT_TYPE.encode())
    return name, value
