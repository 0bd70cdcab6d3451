"""Guests who play over native gRPC."""

from asyncio import InvalidStateError
from typing import Any, NoReturn

import grpc

from brewhouse.client import CallError
from brewhouse.client.errors import no_answer
from brewhouse.client.over_grpc import GrpcTransport
from brewhouse.v1.game_pb2 import GetGameRequest, SubmitActionRequest, SubmitActionResponse
from brewhouse_cli.load.proto_seat import PlayingSeat, ProtoSeat
from brewhouse_cli.load.seat import CALL_SECONDS, GAME_SERVICE, RefusedError, Target

_SUBMIT = GAME_SERVICE + "SubmitAction"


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


class _GrpcSeat(ProtoSeat):
    def __init__(self, target: Target) -> None:
        tls = target.server.startswith("https:")
        self._transport = _BareTransport(target.grpc_address, CALL_SECONDS, tls, None)
        super().__init__(self._transport)
        self._call: Any = None

    async def _next_message(self) -> bytes:
        try:
            data = await self._call.read()
        except grpc.aio.AioRpcError:
            data = None
        if not isinstance(data, bytes):
            await self._transport.raise_end(self._call)
        return data

    def _hang_up(self) -> None:
        if self._call is not None:
            self._call.cancel()


class PlaySeat(_GrpcSeat, PlayingSeat):
    async def _play(self, first_request: bytes) -> None:
        self._call = self._transport.start(GAME_SERVICE + "Play", self._token)
        await self._write(first_request)

    async def _write(self, request: bytes) -> None:
        try:
            await self._call.write(request)
        except (grpc.aio.BaseError, grpc.aio.AioRpcError, InvalidStateError):
            if await self._call.code() is grpc.StatusCode.INTERNAL:
                # gRPC forgets why a stream ended if a write crosses its end. If the reason was
                # its token, this call fails for the same one.
                look = GetGameRequest(game_id=self.game_id).SerializeToString()
                await self._transport.unary(GAME_SERVICE + "GetGame", look, self._token)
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
