"""Checks that Redis will keep what it is given."""

from collections.abc import AsyncIterator

from redis.exceptions import AuthenticationError, ResponseError

from brewhouse_cli.doctor.cluster_checks import check_spread
from brewhouse_cli.doctor.findings import Finding, fail, ok, warn
from brewhouse_server.reasons import ApiError
from brewhouse_server.settings import Address, RedisSettings, SettingsError, load_settings
from brewhouse_server.store import fields
from brewhouse_server.store.checks import (
    Info,
    UnfitStoreError,
    check_server,
    check_signals,
    parse_info,
    replicas_in,
)
from brewhouse_server.store.connections import FAILURES, ask_node
from brewhouse_server.store.slots import FENCE_KEY
from brewhouse_server.store.topology import TopologyFinder

_NEARLY_FULL = 0.8


async def check_redis() -> AsyncIterator[Finding]:
    try:
        settings = load_settings(RedisSettings)
        topology = await TopologyFinder(settings).find()
    except SettingsError:
        yield warn("Redis was not checked; correct its settings first.")
        return
    except ApiError as error:
        yield _unreachable("Redis", error.__cause__ or error)
        return
    if len(topology.primaries) > 1:
        yield check_spread(topology)
    for primary in topology.primaries:
        try:
            info = parse_info(await ask_node(settings, primary, "INFO"))
            check_server(info, settings.redis_mode)
            await check_signals(settings, primary)
            yield await _persistence(settings, primary, info)
        except UnfitStoreError as error:
            yield fail(str(error))
            continue
        except FAILURES as error:
            yield _unreachable(f"Redis at {primary}", error)
            continue
        yield _memory(primary, info)
        replicas = replicas_in(info)
        yield await _replication(settings, primary, len(replicas))
        for replica in replicas:
            yield await _check_replica(settings, replica)


async def _check_replica(settings: RedisSettings, replica: Address) -> Finding:
    """A failover would make it the primary, so it must be as safe as one."""
    try:
        info = parse_info(await ask_node(settings, replica, "INFO"))
        check_server(info, settings.redis_mode)
        return await _persistence(settings, replica, info)
    except UnfitStoreError as error:
        return fail(f"The replica at {replica}: {error}")
    except FAILURES:
        return warn(f"The replica at {replica} can't be reached from here; check its persistence.")


async def _persistence(settings: RedisSettings, address: Address, info: Info) -> Finding:
    node = f"Redis at {address}"
    if info.get("aof_enabled") != "1":
        return fail(f"{node} would lose moves in a restart; set appendonly yes.")
    if info.get("aof_last_write_status") != "ok":
        return fail(f"{node} can't write to its disk; free some space there.")
    try:
        reply = await ask_node(settings, address, "CONFIG", "GET", "appendfsync")
        policy = fields(reply)[b"appendfsync"].decode()
    except (ResponseError, KeyError):
        return warn(f"{node} hides its configuration; see that it has appendfsync always.")
    if policy != "always":
        return fail(f"{node} has appendfsync {policy}, so a power cut loses moves; set always.")
    return ok(f"{node} ({info['redis_version']}) syncs every write, and evicts nothing.")


def _memory(address: Address, info: Info) -> Finding:
    used, limit = int(info["used_memory"]), int(info.get("maxmemory", 0))
    usage = f"Redis at {address} uses {used >> 20} MB"
    if not limit:
        return ok(f"{usage}, with no maxmemory.")
    usage += f" of {limit >> 20}"
    if used <= limit * _NEARLY_FULL:
        return ok(f"{usage}.")
    return (fail if used >= limit else warn)(f"{usage}; raise maxmemory, or archive sooner.")


async def _replication(settings: RedisSettings, address: Address, count: int) -> Finding:
    state = f"Redis at {address} has {count} replica{'s' * (count != 1)}"
    if count < (fewest := settings.replicas_to_wait_for):
        return fail(
            f"{state}, and writes wait for {fewest}; start another, or lower "
            "BREWHOUSE_REDIS_MIN_REPLICAS."
        )
    if count and settings.redis_min_replicas == 0:
        return fail(f"{state}, and a failover loses moves; unset BREWHOUSE_REDIS_MIN_REPLICAS.")
    known, held = None, None
    if settings.redis_mode != "cluster":
        known, held = await ask_node(settings, address, "HMGET", FENCE_KEY, "replicas", "held")
    if count >= int(known or 0):
        return ok(f"{state}, and writes wait for every one." if count else f"{state}.")
    forget = (
        "SENTINEL RESET on each Sentinel in turn"
        if settings.redis_mode == "sentinel"
        else f"DEL {FENCE_KEY}"
    )
    meanwhile = "failover is held" if held else "play has stopped"
    return (warn if held else fail)(
        f"{state} of {int(known or 0)}, so {meanwhile}; bring the rest back, or if they are gone "
        f"for good, run {forget}."
    )


def _unreachable(what: str, cause: BaseException) -> Finding:
    if isinstance(cause, AuthenticationError):
        return fail(
            f"{what} refused the password; check BREWHOUSE_REDIS_PASSWORD, and with Sentinel, "
            "BREWHOUSE_REDIS_SENTINEL_PASSWORD."
        )
    why = str(cause).rstrip(". ") or "no answer in time"
    return fail(
        f"{what} can't be used ({why}); start it (it exits when its disk is full), or correct "
        "BREWHOUSE_REDIS_ADDRESSES, _MODE or _TLS."
    )
