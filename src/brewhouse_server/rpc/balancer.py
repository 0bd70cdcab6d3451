"""Learns a replica's own address through a load balancer, which no DNS cache can make stale."""

from typing import Any

import grpc

from brewhouse.internal.v1.replica_pb2 import GetAddressRequest, GetAddressResponse
from brewhouse.methods import method_for
from brewhouse_server.rpc.calls import Call, Metadata, Route
from brewhouse_server.settings import Address

_GET_ADDRESS = method_for(GetAddressRequest())
# A balancer chooses for each connection, so each question needs a new one.
_CHANNEL_OPTIONS = (("grpc.enable_http_proxy", 0), ("grpc.use_local_subchannel_pool", 1))
_ANSWER_SECONDS = 1.0


def address_route(own: Address) -> Route:
    async def answer(call: Call) -> None:
        await call.reply(GetAddressResponse(address=str(own)))

    return Route(_GET_ADDRESS, answer)


async def ask_for_a_replica(balancer: Address, metadata: Metadata) -> Address:
    async with grpc.aio.insecure_channel(str(balancer), _CHANNEL_OPTIONS) as channel:
        ask: Any = channel.unary_unary(_GET_ADDRESS.path)
        answer = await ask(b"", metadata=metadata, timeout=_ANSWER_SECONDS)
    return Address.parse(GetAddressResponse.FromString(answer).address)
