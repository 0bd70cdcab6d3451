import asyncio
import contextlib

import grpc
import pytest

from brewhouse.internal.v1.caller_pb2 import Caller
from brewhouse.methods import method_for
from brewhouse.v1.game_pb2 import ListKeysRequest, ListKeysResponse, WatchGameRequest
from brewhouse_cli.stack.ports import LOOPBACK, free_port
from brewhouse_server.link import PEER_LINK
from brewhouse_server.link.server import LinkedCall, Links
from brewhouse_server.reasons import ApiError, CommonReason
from brewhouse_server.rpc import dispatch, replicas
from brewhouse_server.rpc.balancer import address_route
from brewhouse_server.rpc.calls import Route
from brewhouse_server.rpc.dispatch import Dispatcher
from brewhouse_server.rpc.grpc_server import GrpcServer
from brewhouse_server.rpc.service_client import ServiceClient, service_metadata, trust_services
from brewhouse_server.settings import Address, ServiceSettings
from brewhouse_server.telemetry.logging import current_trace_id, trace_id_from
from tests.support.engines import Stream, refused
from tests.support.proxy import Proxy
from tests.support.waiting import wait_until

SETTINGS = ServiceSettings(service_token="t" * 32)


def answering(text):
    return lambda call: call.reply(ListKeysResponse(current_key_id=text(call)))


async def endless(call):
    await call.send(b"")
    await asyncio.Future()


@pytest.fixture
async def exits():
    async with contextlib.AsyncExitStack() as stack:
        yield stack


async def serve(exits, handler, address=None, linking=False):
    routes = [Route(method_for(kind()), handler) for kind in (ListKeysRequest, WatchGameRequest)]
    address, links = address or Address(LOOPBACK, free_port()), Links()
    if linking:
        routes.append(links.route(PEER_LINK, routes[:1]))
    dispatcher = Dispatcher([*routes, address_route(address)], trust_services(SETTINGS))
    server = GrpcServer(dispatcher, public=False, max_request_bytes=1000)
    server.address, server.links = address, links
    await server.start(server.address, None)
    exits.push_async_callback(server.stop, 0)
    return server


async def client_of(exits, server, settings=SETTINGS):
    found = replicas.Replicas([str(server.address)], "other")
    return ServiceClient(await exits.enter_async_context(found), settings)


async def ask(client, caller=None):
    return (await client.ask(ListKeysRequest(), ListKeysResponse, caller)).current_key_id


async def test_the_caller_and_the_request_id_cross_services(exits):
    server = await serve(exits, answering(lambda call: f"{call.caller.player_id} {call.trace_id}"))
    current_trace_id.set("trace-1")

    assert await ask(await client_of(exits, server), Caller(player_id="ann")) == "ann trace-1"


async def test_calls_move_to_a_link_and_to_a_new_one_after_a_restart(exits):
    def describe(call):
        return f"{isinstance(call, LinkedCall)} {call.caller.player_id} {call.trace_id}"

    async def goes_by_link():
        return await ask(client, Caller(player_id="ann")) == "True ann trace-1"

    server = await serve(exits, answering(describe), linking=True)
    client = await client_of(exits, server)
    current_trace_id.set("trace-1")
    await wait_until(goes_by_link, "a link")

    await server.stop(0)
    with refused("SERVICE_UNAVAILABLE"):
        await ask(client)
    await serve(exits, answering(describe), server.address, linking=True)
    await wait_until(goes_by_link, "another link", ignoring=ApiError)


def test_a_request_id_that_is_not_plain_is_replaced():
    assert trace_id_from("line\nbreak").isalnum()


async def test_a_call_without_the_service_token_is_refused(exits):
    server = await serve(exits, answering(lambda _: "secret"))
    client = await client_of(exits, server, ServiceSettings(service_token="x" * 32))

    with pytest.raises(ApiError, match="BREWHOUSE_SERVICE_TOKEN"):
        await ask(client)


async def test_a_refusal_arrives_whole_and_a_crash_shows_nothing(exits):
    failures = [CommonReason.OVERLOADED.error("Busy ☕", retry_seconds=1.5), ValueError("a secret")]

    async def fail(_call):
        raise failures.pop(0)

    client = await client_of(exits, await serve(exits, fail))

    with pytest.raises(ApiError) as refusal:
        await ask(client)
    with pytest.raises(ApiError) as crash:
        await ask(client)
    assert vars(refusal.value) == vars(CommonReason.OVERLOADED.error("Busy ☕", retry_seconds=1.5))
    assert (crash.value.reason, "secret" in crash.value.message) == ("INTERNAL", False)


async def test_an_abandoned_stream_ends_on_the_other_service_too(exits):
    handlers = []
    server = await serve(
        exits, lambda call: handlers.append(asyncio.current_task()) or endless(call)
    )
    stream = Stream(await client_of(exits, server), WatchGameRequest(), Caller())
    await stream.next()
    assert not handlers[0].done()

    await stream.close()

    await wait_until(handlers[0].done, "the handler to be cancelled")


async def test_stopping_ends_streams_with_unavailable_long_before_the_grace_is_over(exits):
    server = await serve(exits, endless)
    stream = Stream(await client_of(exits, server), WatchGameRequest(), Caller())
    await stream.next()

    await server.stop(grace_seconds=3600)

    with refused("SHUTTING_DOWN"):
        await stream.next()


async def test_past_capacity_a_call_is_refused_at_once_and_later_ones_succeed(exits, monkeypatch):
    monkeypatch.setattr(dispatch, "_MOST_UNARY_CALLS", 2)
    held, release = [], asyncio.Event()

    async def slow(call):
        held.append(call)
        await release.wait()
        await call.reply(ListKeysResponse(current_key_id="done"))

    client = await client_of(exits, await serve(exits, slow))
    waiting = [asyncio.create_task(ask(client)) for _ in range(2)]
    await wait_until(lambda: len(held) == 2)

    with refused("OVERLOADED"):
        await ask(client)
    release.set()
    assert [*await asyncio.gather(*waiting), await ask(client)] == ["done"] * 3


async def test_a_new_replica_behind_a_name_gets_traffic(exits, monkeypatch):
    old, new = [await serve(exits, answering(lambda _, n=name: n)) for name in ("old", "new")]
    behind_the_name = {old.address}

    async def resolve(_name):
        if not behind_the_name:
            raise OSError("DNS is down")
        return set(behind_the_name)

    monkeypatch.setattr(replicas, "resolve", resolve)
    monkeypatch.setattr(replicas, "_RESOLVE_SECONDS", 0.01)
    found = await exits.enter_async_context(replicas.Replicas(["headless:1"], "other"))
    client = ServiceClient(found, SETTINGS)
    assert await ask(client) == "old"

    behind_the_name.add(new.address)

    async def reaches_new():
        return await ask(client) == "new"

    await wait_until(reaches_new, "the new replica to be called")
    behind_the_name.clear()
    await found.refresh()
    assert len(found.channels) == 2


async def test_a_replica_that_a_stale_name_lacks_is_found_and_kept_while_it_serves(exits):
    gone, new = Address(LOOPBACK, free_port()), await serve(exits, answering(lambda _: "new"))
    await new.set_serving(True)
    with Proxy(new.address.port) as balancer:
        found = replicas.Replicas(
            [str(gone)], "other", balancer.address, service_metadata(SETTINGS)
        )
        await exits.enter_async_context(found)

    await found.refresh()
    assert await ask(ServiceClient(found, SETTINGS)) == "new"
    await new.set_serving(False)
    await found.refresh()
    assert found.channels.keys() == {gone}


async def test_a_replica_that_says_it_is_leaving_is_sent_no_more_calls(exits):
    old, new = [await serve(exits, answering(lambda _: ""), linking=True) for _ in range(2)]
    found = replicas.Replicas([str(old.address), str(new.address)], "other")
    client = ServiceClient(await exits.enter_async_context(found), SETTINGS)
    await ask(client)
    await wait_until(lambda: old.links.count and new.links.count)

    await old.links.drain()
    leaving = found.channels[old.address]
    await wait_until(lambda: client._link_over(leaving).leaving, timeout=10)
    assert all(client._channels()[-1] is leaving for _ in range(20))


async def test_a_wrong_service_token_fails_the_readiness_check_by_name(exits):
    server = await serve(exits, answering(lambda _: "secret"), linking=True)
    await server.set_serving(True)
    client = await client_of(exits, server, ServiceSettings(service_token="x" * 32))

    async def says_why():
        try:
            await client.check()
        except ApiError as error:
            return "BREWHOUSE_SERVICE_TOKEN" in error.message

    await wait_until(says_why, "the check to name the token", timeout=10)


async def test_looking_for_replicas_outlives_a_failure(exits, monkeypatch):
    first, second = Address(LOOPBACK, free_port()), Address(LOOPBACK, free_port())
    answers = [{first}, ValueError("a bug")]

    async def resolve(_name):
        if isinstance(answer := answers.pop(0) if answers else {second}, Exception):
            raise answer
        return answer

    monkeypatch.setattr(replicas, "resolve", resolve)
    monkeypatch.setattr(replicas, "_RESOLVE_SECONDS", 0.01)
    found = await exits.enter_async_context(replicas.Replicas(["headless:1"], "other"))
    await wait_until(lambda: second in found.channels, "the new replica", timeout=10)


async def test_a_stream_that_is_interrupted_in_its_first_write_ends_with_the_reason(exits):
    async def cut_short(call):
        call.interrupt(CommonReason.SHUTTING_DOWN.error("Try another."))
        await endless(call)

    server = await serve(exits, cut_short)
    channel = await exits.enter_async_context(grpc.aio.insecure_channel(str(server.address)))
    watch = channel.unary_stream(method_for(WatchGameRequest()).path)

    stream = watch(b"", metadata=service_metadata(SETTINGS))

    with pytest.raises(grpc.aio.AioRpcError, match="Try another"):
        [message async for message in stream]
