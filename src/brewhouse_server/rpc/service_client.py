"""Authenticated calls from one service to another."""

import asyncio
import hmac
import random
from typing import Any, TypeVar, cast

import grpc
from google.protobuf.message import Message

from brewhouse.internal.v1.caller_pb2 import Caller
from brewhouse.methods import Method, method_for
from brewhouse_server.link import PEER_LINK
from brewhouse_server.link.client import Link, OwnCall, away, failure_of
from brewhouse_server.reasons import ApiError, CommonReason
from brewhouse_server.rpc.calls import Call, Metadata
from brewhouse_server.rpc.dispatch import Admit
from brewhouse_server.rpc.replicas import Replicas, is_serving
from brewhouse_server.rpc.requests import parse_request
from brewhouse_server.settings import ServiceSettings
from brewhouse_server.telemetry.logging import TRACE_HEADER, current_trace_id, trace_id_from

_TOKEN_HEADER = "brewhouse-service-token"
_CALLER_HEADER = "brewhouse-caller-bin"
_TIMEOUT_SECONDS = 30

_M = TypeVar("_M", bound=Message)


def trust_services(settings: ServiceSettings) -> Admit:
    """Admits the holders of the service token, and believes whom they say that they act for."""
    token = settings.service_token.get_secret_value().encode()

    async def admit(_method: Method, call: Call) -> None:
        if not hmac.compare_digest(call.headers.get(_TOKEN_HEADER, "").encode(), token):
            raise CommonReason.NOT_A_SERVICE.error(
                "Only Brewhouse's own services may call this port."
            )
        call.caller = parse_request(Caller, call.headers.get(_CALLER_HEADER, b""))

    return admit


def service_metadata(settings: ServiceSettings, caller: Caller | None = None) -> Metadata:
    return (
        (_TOKEN_HEADER, settings.service_token.get_secret_value()),
        (_CALLER_HEADER, caller.SerializeToString() if caller else b""),
        (TRACE_HEADER, trace_id_from(current_trace_id.get())),
    )


class ServiceClient:
    """Any one replica of another service. Unary calls share a link to it, once that is up."""

    def __init__(self, replicas: Replicas, settings: ServiceSettings) -> None:
        self._replicas = replicas
        self._service = replicas.service
        self._settings = settings
        self._links: dict[grpc.aio.Channel, tuple[Link, asyncio.Task[None]]] = {}

    async def ask(
        self, request: Message, response_type: type[_M], caller: Caller | None = None
    ) -> _M:
        path = method_for(request).path
        return response_type.FromString(
            await self._unary(path, request.SerializeToString(), caller)
        )

    async def forward(self, method: Method, call: Call) -> None:
        """Passes a unary or server-streaming call on, without decoding it."""
        request = await call.receive() or b""
        if not method.server_streaming:
            await call.send(await self._unary(method.path, request, call.caller))
            return
        metadata = service_metadata(self._settings, call.caller)
        start: Any = self._channels()[0].unary_stream(method.path)
        stream = start(request, metadata=metadata)
        try:
            async for response in stream:
                await call.send(response)
        except grpc.aio.AioRpcError as error:
            raise failure_of(error, self._service) from None
        finally:
            # grpc.aio leaves an abandoned call running.
            stream.cancel()

    async def check(self) -> None:
        """Raises unless some replica says that it is serving, and takes our service token."""
        problem = away(self._service)
        for channel in self._channels():
            if (link := self._link_over(channel)).refused:
                problem = link.error()
            elif await is_serving(channel):
                return
        raise problem

    async def _unary(self, path: str, request: bytes, caller: Caller | None) -> bytes:
        *first, last = self._channels()
        for channel in first:
            try:
                return await self._ask_replica(channel, path, request, caller)
            except ApiError as error:
                # Only a draining replica is known to have done nothing.
                if error.reason != CommonReason.SHUTTING_DOWN.name:
                    raise
        return await self._ask_replica(last, path, request, caller)

    async def _ask_replica(
        self, channel: grpc.aio.Channel, path: str, request: bytes, caller: Caller | None
    ) -> bytes:
        try:
            async with asyncio.timeout(_TIMEOUT_SECONDS):
                if (link := self._link_over(channel)).up:
                    return await link.ask(path, request, OwnCall(request, caller))
                # A call of its own waits for a connection, and finds out what is wrong.
                method: Any = channel.unary_unary(path)
                metadata = service_metadata(self._settings, caller)
                return cast("bytes", await method(request, metadata=metadata))
        except grpc.aio.AioRpcError as error:
            raise failure_of(error, self._service) from None
        except TimeoutError:
            raise away(self._service) from None

    def _link_over(self, channel: grpc.aio.Channel) -> Link:
        """A link ends with its channel at the latest, and the next call connects it again."""
        link, task = self._links.get(channel) or (self._new_link(channel), None)
        if task is None or task.done():
            current = self._replicas.channels.values()
            self._links = {
                one: (other, running)
                for one, (other, running) in self._links.items()
                if one in current or not running.done()
            }
            connecting = link.run(channel, PEER_LINK, service_metadata(self._settings))
            self._links[channel] = link, asyncio.create_task(connecting)
        return link

    def _new_link(self, channel: grpc.aio.Channel) -> Link:
        hosts = (at.host for at, known in self._replicas.channels.items() if known is channel)
        return Link(self._service, next(hosts, ""))

    def _channels(self) -> list[grpc.aio.Channel]:
        """In a random order: the connected ones first, and those that are leaving last."""
        channels = list(self._replicas.channels.values())
        if not channels:
            raise away(self._service)
        if len(channels) == 1:
            return channels
        random.shuffle(channels)
        return sorted(channels, key=self._drawbacks)

    def _drawbacks(self, channel: grpc.aio.Channel) -> tuple[bool, bool, bool]:
        connected = channel.get_state(try_to_connect=True) == grpc.ChannelConnectivity.READY
        link = self._link_over(channel)
        return link.leaving, not connected, link.silent
