"""A guest who plays in JSON over HTTP, as a browser does."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import aiohttp
from grpc import StatusCode
from msgspec import DecodeError, json

from brewhouse.client import CallError
from brewhouse.client.errors import no_answer
from brewhouse.client.over_http import HttpTransport
from brewhouse_cli.load.seat import CALL_SECONDS, GAME_SERVICE, RefusedError, Seat, Target

_ENVELOPE = struct.Struct(">BI")
_END_OF_STREAM = 0b10


class JsonSeat(Seat):
    """Acts with SubmitAction, and listens with WatchGame. Bytes are counted after unzipping."""

    def __init__(self, target: Target) -> None:
        super().__init__(HttpTransport(target.server, CALL_SECONDS, None))
        self._server = target.server
        self._session = aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(connect=CALL_SECONDS))
        self._stream: aiohttp.ClientResponse | None = None

    async def act(self, index: int) -> None:
        action = {
            "gameId": self.game_id,
            "expectedVersion": self.version,
            "requestId": str(self.version),
            "actionIndex": index,
        }
        with self._translating():
            async with await self._post("SubmitAction", "json", json.encode(action)) as response:
                reply = await response.read()
            if not response.ok:
                raise RefusedError.like(self._failure(json.decode(reply)))
        self.received_bytes += len(reply)

    async def read(self) -> None:
        if self._stream is None:
            raise no_answer(self._server, "no stream is open")
        with self._translating():
            flags, size = _ENVELOPE.unpack(await self._stream.content.readexactly(_ENVELOPE.size))
            update = json.decode(await self._stream.content.readexactly(size))
        if flags & _END_OF_STREAM:
            raise self._failure(update.get("error"))
        self.received_bytes += size
        if game := update.get("game"):
            self.version, self.choices = game["version"], len(game.get("legalActions", ()))
            self.over = "result" in game

    async def close(self) -> None:
        await super().close()
        await self._session.close()

    async def _open(self, after_version: int) -> None:
        opening = json.encode(
            {"gameId": self.game_id, "afterVersion": after_version, "changesOnly": True}
        )
        with self._translating():
            body = _ENVELOPE.pack(0, len(opening)) + opening
            self._stream = await self._post("WatchGame", "connect+json", body)

    def _hang_up(self) -> None:
        if self._stream is not None:
            self._stream.release()

    async def _post(self, method: str, subtype: str, body: bytes) -> aiohttp.ClientResponse:
        headers = {"content-type": f"application/{subtype}", "authorization": self._authorization}
        url = self._server + GAME_SERVICE + method
        return await self._session.post(url, data=body, headers=headers, allow_redirects=False)

    @contextmanager
    def _translating(self) -> Iterator[None]:
        try:
            yield
        except (aiohttp.ClientError, OSError, EOFError, DecodeError) as error:
            raise no_answer(self._server, error) from None

    def _failure(self, error: Any) -> CallError:
        match error:
            case {"code": str(code), "message": message, "details": [{"debug": info}, *_]}:
                status = StatusCode.__members__.get(code.upper(), StatusCode.UNKNOWN)
                return CallError(status, message, info.get("reason", ""))
        return no_answer(self._server, "the reply was not a gateway's")
