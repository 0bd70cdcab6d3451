"""Connect and gRPC-Web on the wire, checked against connectrpc's own client where it can be."""

import asyncio
import base64
import gzip
from contextlib import suppress

import pytest
from connectrpc.client import ConnectClient
from connectrpc.errors import ConnectError
from connectrpc.protocol import ProtocolType

from brewhouse.client.over_http import StreamType, _method, _Serialized
from brewhouse.v1.game_pb2 import (
    GetGameRequest,
    GetRulesetRequest,
    GetRulesetResponse,
    ListRulesetsRequest,
    WatchGameRequest,
    WatchGameResponse,
)
from brewhouse_gateway.http import connection
from brewhouse_gateway.players.handlers import PlayerHandlers
from tests.gateway.stage import private_game, token
from tests.gateway.wire import METHODS

CREATE_GUEST = METHODS["PlayerService/CreateGuest"]
GET_RULESET = METHODS["GameService/GetRuleset"].path
HEAD = (
    f"POST {CREATE_GUEST.path} HTTP/1.1\r\nhost: a\r\ncontent-type: application/json\r\n".encode()
)


async def connect(gateway):
    return await asyncio.open_connection("127.0.0.1", gateway.http_url.rpartition(":")[2])


@pytest.mark.parametrize("protocol", [ProtocolType.CONNECT, ProtocolType.GRPC_WEB])
async def test_a_standard_client_calls_and_streams_with_gzip_both_ways(stack, cast, protocol):
    player = await cast.player()
    game_id, headers = await private_game(player), {"authorization": f"Bearer {token(player)}"}
    get = _method(METHODS["GameService/GetGame"].path, StreamType.UNARY)
    watch = _method(METHODS["GameService/WatchGame"].path, StreamType.SERVER_STREAM)
    options = {"codec": _Serialized("proto"), "protocol": protocol, "timeout_ms": 20_000}

    async with ConnectClient(stack.http_url, **options) as client:

        def ask(wanted):
            request = GetGameRequest(game_id=wanted).SerializeToString()
            return client.execute_unary(request=request, method=get, headers=headers)

        assert game_id.encode() in await ask(game_id)
        with pytest.raises(ConnectError, match="no such game") as caught:
            await ask("a" * 24)
        assert caught.value.details[0].type_name == "google.rpc.ErrorInfo"

        request = WatchGameRequest(game_id=game_id).SerializeToString()
        updates = client.execute_server_stream(request=request, method=watch, headers=headers)
        assert WatchGameResponse.FromString(await anext(updates)).entry.version == 1
        await updates.aclose()


async def test_a_get_may_be_protobuf_in_gzip_in_base64(wire):
    asked = GetRulesetRequest(hash=(await wire.value(ListRulesetsRequest())).rulesets[0].hash)
    message = base64.urlsafe_b64encode(gzip.compress(asked.SerializeToString())).rstrip(b"=")
    query = {"encoding": "proto", "base64": "1", "compression": "gzip", "message": message.decode()}
    async with wire.http.get(GET_RULESET, params=query) as reply:
        assert GetRulesetResponse.FromString(await reply.read()) == await wire.value(asked)


@pytest.mark.parametrize(
    ("path", "status"),
    [
        (f"{CREATE_GUEST.path}?encoding=json&message={{}}", 405),
        (f"{GET_RULESET}?message={{}}", 415),
        (f"{GET_RULESET}?encoding=json", 400),
        (f"{GET_RULESET}?encoding=json&base64=1&message=a", 400),
    ],
)
async def test_a_get_that_is_no_call_is_refused(wire, path, status):
    async with wire.http.get(path) as reply:
        assert reply.status == status


@pytest.mark.parametrize(
    ("protocol", "data", "headers"),
    [
        ("json", b"{}", {"content-encoding": "br"}),
        ("json", b"{}", {"content-encoding": "gzip"}),
        ("json", gzip.compress(b"{}", mtime=0)[:-1], {"content-encoding": "gzip"}),
        ("json", b"{}", {"connect-timeout-ms": "soon"}),
        ("json", b"{}", {"connect-protocol-version": "2"}),
        ("grpc-web", b"", {"grpc-timeout": "5"}),
    ],
)
async def test_a_header_that_does_not_fit_is_the_clients_fault(wire, protocol, data, headers):
    assert (await wire.send(CREATE_GUEST, data, None, protocol, headers)).reason == "BAD_REQUEST"


async def test_a_call_ends_at_its_deadline(extra_gateway, monkeypatch):
    monkeypatch.setattr(PlayerHandlers, "create_guest", lambda *_: asyncio.Event().wait())
    wire = (await extra_gateway()).wire
    for protocol, data, headers in (
        ("json", b"{}", {"connect-timeout-ms": "10"}),
        ("grpc-web", b"", {"grpc-timeout": "10m"}),
    ):
        answer = await wire.send(CREATE_GUEST, data, None, protocol, headers)
        assert answer[:2] == ("DEADLINE_EXCEEDED", "DEADLINE_PASSED")


async def test_a_client_that_waits_for_leave_to_send_gets_it(stack):
    reader, writer = await connect(stack)
    writer.write(HEAD + b"content-length: 2\r\nexpect: 100-continue\r\n\r\n")
    assert b" 100 " in await reader.readuntil(b"\r\n\r\n")
    writer.write(b"{}")
    assert b" 200 " in await reader.readline()
    writer.close()


async def test_an_offer_of_http_2_is_passed_over(stack):
    reader, writer = await connect(stack)
    offer = b"connection: Upgrade, HTTP2-Settings\r\nupgrade: h2c\r\nhttp2-settings: \r\n"
    writer.write(HEAD + offer + b'content-length: 21\r\n\r\n{"displayName":"Ada"}')
    assert b'"displayName":"Ada"' in await reader.readuntil(b"}")
    writer.close()


@pytest.mark.parametrize(
    "rest",
    [
        b"authorization: Bearer secret\0\r\n\r\n",
        b"transfer-encoding: chunked\r\n\r\nsecret\r\n",
        b"x: %b\r\n" % (b"secret" * 200) * 20 + b"\r\n",
    ],
    ids=["header", "chunk", "large"],
)
async def test_malformed_http_is_refused_and_not_logged(extra_gateway, caplog, rest):
    reader, writer = await connect(await extra_gateway())
    writer.write(HEAD + rest)
    assert b" 400 " in await reader.read()
    assert "secret" not in caplog.text
    writer.close()


@pytest.mark.parametrize("pipelined", [False, True])
async def test_a_later_requests_body_is_not_waited_for(extra_gateway, monkeypatch, pipelined):
    monkeypatch.setattr(connection, "_REQUEST_SECONDS", 0.5)
    reader, writer = await connect(await extra_gateway())
    unfinished = HEAD + b"content-length: 2\r\n\r\n{"
    writer.write(HEAD + b"content-length: 0\r\n\r\n" + (unfinished if pipelined else b""))
    await reader.readuntil(b"expiresInSeconds")
    writer.write(b"" if pipelined else unfinished)
    assert b"HTTP" not in await reader.read()
    writer.close()


@pytest.mark.parametrize(
    "request_",
    [
        b"GET /changes?%ff=%ff HTTP/1.1",
        b"GET /changes?\xff=1 HTTP/1.1",
        b"GET /changes?player_id=\xff HTTP/1.1",
        b"GET /changes HTTP/1.1\r\nlast-event-id: \xff",
        b"GET /\xff HTTP/1.1\r\nif-none-match: \xff",
        b"GET %b?encoding=json&message=\xff HTTP/1.1" % GET_RULESET.encode(),
        b"GET /socket HTTP/1.1\r\nupgrade: websocket\r\nconnection: upgrade\r\norigin: \xff",
        b"GET /socket HTTP/1.1\r\nupgrade: websocket\r\nconnection: upgrade\r\n"
        b"sec-websocket-version: \xff",
    ],
)
async def test_bytes_that_are_not_text_are_the_clients_fault(stack, request_):
    reader, writer = await connect(stack)
    writer.write(request_ + b"\r\nhost: a\r\nx-forwarded-for: \xff\r\n\r\n")
    assert b" 40" in await reader.readline()
    writer.close()


async def test_a_call_under_way_is_answered_when_the_gateway_stops(extra_gateway):
    gateway = await extra_gateway(drain_seconds=20)
    (reader, writer), (idle, idle_writer) = await connect(gateway), await connect(gateway)
    idle_writer.write(b"HEAD /readyz HTTP/1.1\r\nhost: a\r\n\r\n")
    writer.write(HEAD + b"content-length: 2\r\nexpect: 100-continue\r\n\r\n")
    for one in (idle, reader):
        await one.readuntil(b"\r\n\r\n")
    gateway.stop.set()
    assert await idle.read() == b""
    writer.write(b"{}")
    assert b"accessToken" in await reader.read()
    writer.close(), idle_writer.close()


async def test_requests_that_queue_behind_a_call_are_not_kept_without_limit(
    extra_gateway, monkeypatch
):
    monkeypatch.setattr(PlayerHandlers, "create_guest", lambda *_: asyncio.Event().wait())
    reader, writer = await connect(await extra_gateway())
    writer.write(HEAD + b"content-length: 0\r\n\r\n")
    writer.write((HEAD + b"x: %b\r\n" % (b"x" * 16_000) * 90 + b"\r\n") * 3)
    with suppress(ConnectionError):
        assert await asyncio.wait_for(reader.read(), 20) == b""
    writer.close()


async def test_large_requests_may_follow_each_other_on_one_connection(stack):
    reader, writer = await connect(stack)
    for size in (3 << 20, *[1 << 20] * 8, 9 << 20, 1 << 20):
        writer.write(HEAD + b"content-length: %d\r\n\r\n" % size + bytes(size))
        await writer.drain()
        await reader.readuntil(b"REQUEST_TOO_LARGE")
        await reader.readuntil(b"}]}")
    writer.close()
