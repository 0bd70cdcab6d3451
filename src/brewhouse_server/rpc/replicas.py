"""Finds the replicas of another service, and keeps a channel to each."""

import asyncio
import socket
from collections.abc import Iterable
from typing import Any, Self

import grpc
import structlog
from grpc_health.v1.health_pb2 import HealthCheckResponse

from brewhouse_server.rpc.balancer import ask_for_a_replica
from brewhouse_server.rpc.calls import Metadata
from brewhouse_server.rpc.grpc_server import LARGEST_INTERNAL_MESSAGE
from brewhouse_server.settings import Address, is_ip
from brewhouse_server.tasks import rest, start_loop, stop_task

_CHANNEL_OPTIONS = (
    ("grpc.enable_http_proxy", 0),
    ("grpc.enable_retries", 0),
    ("grpc.enable_channelz", 0),
    ("grpc.max_receive_message_length", LARGEST_INTERNAL_MESSAGE),
    ("grpc.initial_reconnect_backoff_ms", 100),
    ("grpc.max_reconnect_backoff_ms", 500),
    ("grpc.keepalive_time_ms", 5_000),
    ("grpc.keepalive_timeout_ms", 10_000),
    ("grpc.http2.ping_timeout_ms", 10_000),
    ("grpc.keepalive_permit_without_calls", 1),
    ("grpc.http2.max_pings_without_data", 0),
)
_RESOLVE_SECONDS = 2.0
_RETIRE_SECONDS = 30.0
_HEALTH_SECONDS = 2.0

_log = structlog.get_logger()


async def resolve(address: Address) -> set[Address]:
    """Every IP address of a name, in one family, so that no replica counts twice."""
    if is_ip(address.host):
        return {address}
    found = await asyncio.get_running_loop().getaddrinfo(*address, type=socket.SOCK_STREAM)
    family = min(entry[0] for entry in found)
    return {Address(str(entry[4][0]), address.port) for entry in found if entry[0] == family}


async def is_serving(channel: grpc.aio.Channel) -> bool:
    check: Any = channel.unary_unary("/grpc.health.v1.Health/Check")
    try:
        answer = await check(b"", timeout=_HEALTH_SECONDS)
    except grpc.aio.AioRpcError:
        return False
    return HealthCheckResponse.FromString(answer).status == HealthCheckResponse.SERVING


class Replicas:
    """gRPC looks a name up again only when a connection fails, so it would never find a new pod.

    A cached name may list only replicas that have gone. So each look also asks the `balancer` for
    one, signed with `metadata`, and a replica is kept for as long as it serves, listed or not.
    """

    def __init__(
        self,
        addresses: Iterable[str],
        service: str,
        balancer: str | None = None,
        metadata: Metadata = (),
    ) -> None:
        self.service = service
        self._balancer = Address.parse(balancer) if balancer else None
        self._metadata = metadata
        self.channels: dict[Address, grpc.aio.Channel] = {}
        self._found: dict[Address, set[Address]] = {Address.parse(a): set() for a in addresses}
        self._retiring: set[asyncio.Task[None]] = set()

    async def __aenter__(self) -> Self:
        await self.refresh()
        self._refreshing = start_loop(f"{self.service} replicas", self._refresh_later, every=0)
        return self

    async def __aexit__(self, *_: object) -> None:
        for task in (self._refreshing, *self._retiring):
            await stop_task(task)
        for channel in self.channels.values():
            await channel.close()

    async def refresh(self) -> None:
        for name in self._found:
            try:
                self._found[name] = await resolve(name)
            except OSError as error:
                # The last answer stands: a DNS outage must not cut off healthy replicas.
                _log.debug("name not resolved", name=str(name), error=str(error))
        current = set[Address]().union(*self._found.values(), await self._ask_balancer())
        for address in current - self.channels.keys():
            self.channels[address] = grpc.aio.insecure_channel(str(address), _CHANNEL_OPTIONS)
            self.channels[address].get_state(try_to_connect=True)
        await asyncio.gather(*map(self._retire_unless_serving, self.channels.keys() - current))

    async def _ask_balancer(self) -> set[Address]:
        if self._balancer is None:
            return set()
        try:
            address = min(await resolve(self._balancer))
            return await resolve(await ask_for_a_replica(address, self._metadata))
        except (OSError, grpc.aio.AioRpcError) as error:
            _log.debug("balancer gave no replica", name=str(self._balancer), error=str(error))
            return set()

    async def _retire_unless_serving(self, address: Address) -> None:
        if not await is_serving(self.channels[address]):
            task = asyncio.create_task(self.channels.pop(address).close(_RETIRE_SECONDS))
            self._retiring.add(task)
            task.add_done_callback(self._retiring.discard)

    async def _refresh_later(self) -> None:
        await rest(_RESOLVE_SECONDS)
        await self.refresh()
