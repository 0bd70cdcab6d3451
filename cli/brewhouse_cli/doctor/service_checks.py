"""Checks that each replica of each service is up, ready, and shares our service token."""

import os
from collections.abc import AsyncIterator
from typing import Any

import aiohttp
import grpc
from grpc_health.v1.health_pb2 import HealthCheckResponse

from brewhouse_cli.doctor.findings import Finding, fail, ok, warn
from brewhouse_cli.environment import variable_name
from brewhouse_server.reasons import ApiError, CommonReason
from brewhouse_server.rpc.grpc_server import STATUS_TRAILER
from brewhouse_server.rpc.replicas import resolve
from brewhouse_server.rpc.service_client import service_metadata
from brewhouse_server.settings import Address, ServiceSettings, SettingsError, load_settings

_SECONDS = 5

# Reads that change nothing. Unlike the health check, they are refused without the service token.
_GUARDED_CALLS = {
    "engine": "/brewhouse.internal.v1.EngineService/CheckSettings",
    "matchmaking": "/brewhouse.v1.MatchmakingService/GetTicket",
}


async def check_internal_services() -> AsyncIterator[Finding]:
    try:
        settings = load_settings(ServiceSettings)
    except SettingsError:
        yield warn("The engine and matchmaking were not checked; correct the settings first.")
        return
    for service in _GUARDED_CALLS:
        variable = variable_name(f"{service}_addresses")
        for name in filter(None, map(str.strip, os.environ.get(variable, "").split(","))):
            try:
                replicas = await resolve(Address.parse(name))
            except (OSError, ValueError):
                yield fail(f"No {service} is found at {name}; start one, or correct {variable}.")
                continue
            for replica in sorted(replicas):
                yield await _check_replica(service, replica, settings)


async def _check_replica(service: str, address: Address, settings: ServiceSettings) -> Finding:
    who = f"The {service} service at {address}"
    options = [("grpc.enable_http_proxy", 0)]
    async with grpc.aio.insecure_channel(str(address), options) as channel:
        health: Any = channel.unary_unary("/grpc.health.v1.Health/Check")
        guarded: Any = channel.unary_unary(_GUARDED_CALLS[service])
        try:
            answer = HealthCheckResponse.FromString(await health(b"", timeout=_SECONDS))
        except grpc.aio.AioRpcError:
            return fail(f"{who} doesn't answer; start it, or read its log.")
        if answer.status != answer.SERVING:
            return fail(f"{who} is not ready; /readyz on its ops port says why.")
        call = guarded(b"", metadata=service_metadata(settings), timeout=_SECONDS)
        status = (await call.trailing_metadata()).get(STATUS_TRAILER)
        if status and ApiError.from_status(status).reason == CommonReason.NOT_A_SERVICE.name:
            return fail(f"{who} has another BREWHOUSE_SERVICE_TOKEN; give every service the same.")
    return ok(f"{who} is ready.")


async def check_gateway(url: str) -> Finding:
    who = f"The gateway at {url}"
    try:
        async with (
            aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(_SECONDS * 2)) as session,
            session.get(f"{url}/readyz", allow_redirects=False) as reply,
        ):
            status = reply.status
    except aiohttp.ClientConnectorCertificateError:
        return fail(f"{who} has a certificate that isn't trusted here; renew or replace it.")
    except (aiohttp.ClientError, TimeoutError):
        return fail(f"{who} doesn't answer; start it, or name another with --server.")
    if status != 200:
        return fail(f"{who} is not ready (HTTP {status}); /readyz on its ops port says why.")
    return ok(f"{who} is ready.")
