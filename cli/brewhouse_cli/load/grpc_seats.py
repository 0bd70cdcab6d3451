"""Guests who play over native gRPC."""

import secrets
from asyncio import InvalidStateError
from typing import Any, NoReturn

import grpc

from brewhouse.client import CallError
from brewhouse.client.errors import code_numbered, no_answer
from brewhouse.client.over_grpc import GrpcTransport
from brewhouse.v1.game_pb2 import (
    PlayRequest,
    PlayResponse,
    SubmitActionRequest,
    SubmitActionResponse,
)
from brewhouse_cli.load.seat import (
    CALL_SECONDS,
    ENTROPY_BYTES,
    GAME_SERVICE,
    RefusedError,
    Seat,
    Target,
)

_SUBMIT = GAME_SERVICE + "SubmitAction"
_FIRST_VERSION = 1


class _BareTransport(GrpcTransport):
    """Gives out gRPC's own calls, which cost half of what the client's resuming streams do."""

    def start(self, path: str, token: str, request: bytes | None = None) -> Any:
        metadata = (("authorization", f"Bearer {token}"),) if token else ()
        method: Any = self._channel.unary_stream if request else self._channel.stream_stream
        return method(path)(request, metadata=metadata)

    async def raise_end(self, call: Any) -> NoReturn:
        """Raises what a call that should have gone on has ended with."""
        try:
            while isinstance(await call.read(), bytes):
                pass
        except grpc.aio.AioRpcError as error:
            raise self._translate(error) from None
        raise no_answer(self._address, "a stream ended before its game")


class _GrpcSeat(Seat):
    def __init__(self, target: Target) -> None:
        tls = target.server.startswith("https:")
        self._transport = _BareTransport(target.grpc_address, CALL_SECONDS, tls, None)
        super().__init__(self._transport)
        self._call: Any = None

    async def read(self) -> None:
        try:
            data = await self._call.read()
        except grpc.aio.AioRpcError:
            data = None
        if not isinstance(data, bytes):
            await self._transport.raise_end(self._call)
        self.received_bytes += len(data)
        # WatchGame's messages have the same encoding.
        update = PlayResponse.FromString(data)
        game, entry = update.game, update.entry
        if entry.version:
            self._last_entry = entry.version, entry.hash
        if version := game.version:
            self.version, self.hash, self.choices = version, game.hash, len(game.legal_actions)
            self.over = game.HasField("result")
        elif update.HasField("refusal"):
            status = update.refusal.status
            raise RefusedError(code_numbered(status.code), status.message, status.reason)

    def _first_request(self, after_version: int, entropy: bytes = b"") -> bytes:
        first_request = PlayRequest(
            game_id=self.game_id, after_version=after_version, changes_only=True, entropy=entropy
        )
        return first_request.SerializeToString()

    def _hang_up(self) -> None:
        if self._call is not None:
            self._call.cancel()


class PlaySeat(_GrpcSeat):
    """Joins, acts and listens on one Play stream."""

    async def act(self, index: int) -> None:
        version = self.version
        action = PlayRequest(
            expected_version=version,
            expected_hash=self.hash,
            request_id=str(version),
            action_index=index,
        )
        await self._write(action.SerializeToString())

    async def join(self, game_id: str) -> None:
        if game_id == self.game_id:
            # The first try may have met a token that had run out, which only a call refreshes.
            await super().join(game_id)
            return
        self._turn_to(game_id)
        await self._open(_FIRST_VERSION, secrets.token_bytes(ENTROPY_BYTES))

    async def _open(self, after_version: int, entropy: bytes = b"") -> None:
        self._call = self._transport.start(GAME_SERVICE + "Play", self._token)
        await self._write(self._first_request(after_version, entropy))

    async def _write(self, request: bytes) -> None:
        try:
            await self._call.write(request)
        except (grpc.aio.BaseError, grpc.aio.AioRpcError, InvalidStateError):
            await self._transport.raise_end(self._call)


class UnarySeat(_GrpcSeat):
    """Acts with SubmitAction, and listens with WatchGame."""

    async def act(self, index: int) -> None:
        action = SubmitActionRequest(
            game_id=self.game_id,
            expected_version=self.version,
            expected_hash=self.hash,
            request_id=str(self.version),
            action_index=index,
        )
        try:
            reply = await self._caller.unary(_SUBMIT, action.SerializeToString())
        except CallError as error:
            raise RefusedError.like(error) from None
        self.received_bytes += len(reply)
        entry = SubmitActionResponse.FromString(reply).entry
        self._last_entry = entry.version, entry.hash

    async def _open(self, after_version: int) -> None:
        path, first_request = GAME_SERVICE + "WatchGame", self._first_request(after_version)
        self._call = self._transport.start(path, self._token, first_request)
