"""What a service checks of Redis before it starts."""

import asyncio
from contextlib import suppress

import structlog
from redis.exceptions import AuthenticationError, NoPermissionError, OutOfMemoryError, ResponseError

from brewhouse.errors import BrewhouseError
from brewhouse_server.reasons import ApiError, describe
from brewhouse_server.settings import Address, RedisSettings
from brewhouse_server.store.connections import FAILURES, ask_node, unavailable
from brewhouse_server.store.store import Store

RESTORING_KEY = "restoring"
"""Exists from the start of a restore until it has succeeded."""

_ANY_CHANNEL = "check"
_OLDEST_REDIS = 7
_RETRY_SECONDS = 0.2

_log = structlog.get_logger()

Info = dict[str, str]


class UnfitStoreError(BrewhouseError):
    """Redis answers, but can't be used as it is."""


async def wait_until_fit(store: Store, service: str, data_format: int) -> None:
    last_cause = None
    while True:
        try:
            for info in await server_infos(store):
                check_server(info, store.settings.redis_mode)
            try:
                await check_signals(store.settings, (await store.primaries())[0])
            except FAILURES as failure:
                raise unavailable(failure) from failure
            if await store.call("EXISTS", RESTORING_KEY):
                raise UnfitStoreError("A restore has not finished; run `brewhouse restore` again.")
            await _claim_format(store, service, data_format)
        except ApiError as error:
            cause = error.__cause__ or error
            if isinstance(cause, AuthenticationError | NoPermissionError):
                raise UnfitStoreError(
                    f"Redis refused our credentials ({describe(cause).rstrip('.')}); check "
                    "BREWHOUSE_REDIS_PASSWORD, and the user's ACL."
                ) from None
            if describe(cause) != last_cause:
                _log.warning("waiting for redis", error=describe(cause))
            last_cause = describe(cause)
            await asyncio.sleep(_RETRY_SECONDS)
        except ResponseError as refusal:
            raise UnfitStoreError(f"Redis refused a command that we need: {refusal}") from None
        else:
            return


async def check_signals(settings: RedisSettings, address: Address) -> None:
    """Redis gives a new user no channels, which would fail a move only after it was stored."""
    for command in (("PUBLISH", _ANY_CHANNEL, ""), ("SUBSCRIBE", _ANY_CHANNEL)):
        try:
            # Redis looks at its memory only after the ACL, and a full one must still be served.
            with suppress(OutOfMemoryError):
                await ask_node(settings, address, *command)
        except NoPermissionError as refusal:
            raise UnfitStoreError(
                f"Redis's ACL keeps the services from signalling each other ({refusal}); give the "
                "user `&*` and `+@pubsub`."
            ) from None


async def server_infos(store: Store) -> list[Info]:
    """Each primary's INFO. Unlike CONFIG, hosted services allow it."""
    return [parse_info(reply) for reply in await store.on_each_primary("INFO")]


def parse_info(reply: bytes) -> Info:
    lines = reply.decode(errors="replace").splitlines()
    return dict(line.split(":", 1) for line in lines if ":" in line)


def replicas_in(info: Info) -> list[Address]:
    """Those that are online. A backup shows as a replica too, but has no port."""
    listed = (value for name, value in info.items() if name.removeprefix("slave").isdecimal())
    replicas = (dict(part.split("=", 1) for part in value.split(",")) for value in listed)
    return [
        Address(one["ip"], int(one["port"]))
        for one in replicas
        if one["state"] == "online" and int(one["port"]) > 0
    ]


def check_server(info: Info, mode: str) -> None:
    if int(info["redis_version"].split(".")[0]) < _OLDEST_REDIS:
        raise UnfitStoreError(f"Redis {info['redis_version']} is too old; use 7.0 or newer.")
    if "maxmemory_policy" not in info:
        raise UnfitStoreError("That address is a Sentinel; set BREWHOUSE_REDIS_MODE=sentinel.")
    if info["maxmemory_policy"] != "noeviction":
        raise UnfitStoreError(
            f"Redis has maxmemory-policy {info['maxmemory_policy']}, which deletes data silently; "
            "set it to noeviction."
        )
    if (info["role"], info.get("aof_enabled"), info["connected_slaves"]) == ("master", "0", "0"):
        raise UnfitStoreError(
            "Redis has no append-only file and no replica, so a restart would lose moves; "
            "set appendonly yes and appendfsync always."
        )
    if info.get("cluster_enabled") == "1" and mode != "cluster":
        raise UnfitStoreError("That Redis is a Cluster; set BREWHOUSE_REDIS_MODE=cluster.")


async def _claim_format(store: Store, service: str, data_format: int) -> None:
    key = f"format:{service}"
    # Reading first lets a service start when Redis is full.
    stored = await store.call("GET", key) or await store.call("SET", key, data_format, "NX", "GET")
    if stored is not None and int(stored) > data_format:
        raise UnfitStoreError(
            f"Redis holds {service} data of format {int(stored)}, and this release knows only "
            f"{data_format}; upgrade Brewhouse."
        )
