"""Counts and times moves as a player meets them, whether they come as calls or on a Play stream."""

import time
from collections.abc import Coroutine
from contextlib import suppress
from functools import partial
from typing import Any

from google.protobuf.message import DecodeError

from brewhouse.game.chain import request_digest
from brewhouse.v1.game_pb2 import (
    PlayRequest,
    PlayResponse,
    SubmitActionRequest,
    SubmitActionsRequest,
)
from brewhouse_gateway import metrics
from brewhouse_server.reasons import ApiError, Code
from brewhouse_server.rpc.calls import Call, Handler, Route

_CODES = {code.value[0]: code for code in Code}


def metered(route: Route) -> Route:
    """It goes outside admission, since a move that fails there has failed too."""
    meters = {
        SubmitActionRequest: _meter_call,
        SubmitActionsRequest: _meter_call,
        PlayRequest: _meter_stream,
    }
    meter = meters.get(route.method.request_type)
    return Route(route.method, partial(meter, route.handler)) if meter else route


async def _meter_call(handler: Handler, call: Call) -> None:
    started, code = time.perf_counter(), Code.CANCELLED
    try:
        await handler(call)
        code = Code.OK
    except Exception as error:
        code = _code_of(error)
        raise
    finally:
        _count(started, code)


async def _meter_stream(handler: Handler, call: Call) -> None:
    stream, code = _MeteredStream(call), Code.CANCELLED
    try:
        await handler(stream)
    except Exception as error:
        code = _code_of(error)
        raise
    finally:
        call.caller = stream.caller
        for started in stream.unanswered.values():
            _count(started, code)


class _MeteredStream(Call):
    def __init__(self, call: Call) -> None:
        super().__init__(call.headers, call.address)
        self.trace_id = call.trace_id
        self.unanswered: dict[bytes, float] = {}
        """When each action came, by the digest of its request id."""
        self._call = call

    async def receive(self) -> bytes | None:
        data = await self._call.receive()
        # Whoever reads it next says what is wrong with it.
        with suppress(DecodeError):
            request = PlayRequest.FromString(data or b"")
            if request.WhichOneof("choice"):
                self.unanswered.setdefault(request_digest(request.request_id), time.perf_counter())
        return data

    def send(self, data: bytes) -> Coroutine[Any, Any, None]:
        if self.unanswered:
            self._note_answer(PlayResponse.FromString(data))
        return self._call.send(data)

    def interrupt(self, error: ApiError) -> None:
        self._call.interrupt(error)

    def _note_answer(self, response: PlayResponse) -> None:
        if response.HasField("refusal"):
            digest = request_digest(response.refusal.request_id)
            code = _CODES[response.refusal.status.code]
        else:
            digest, code = response.entry.content.request_digest, Code.OK
        if (started := self.unanswered.pop(digest, None)) is not None:
            _count(started, code)


def _code_of(error: Exception) -> Code:
    return error.code if isinstance(error, ApiError) else Code.INTERNAL


def _count(started: float, code: Code) -> None:
    metrics.MOVE_ANSWERS[code].observe(time.perf_counter() - started)
