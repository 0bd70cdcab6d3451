import asyncio
import secrets
import ssl
from contextlib import aclosing

import aiohttp
import pytest
from prometheus_client import REGISTRY

from brewhouse.v1.game_pb2 import GetRulesetRequest, PlayRequest
from brewhouse.v1.notice_pb2 import WatchNoticesRequest
from brewhouse.v1.player_pb2 import RefreshTokenRequest
from brewhouse.v1.socket_pb2 import SocketRequest
from brewhouse_gateway.auth.stream_revoker import StreamRevoker
from brewhouse_gateway.http import connection, socket
from tests.gateway.stage import private_game, token
from tests.gateway.wire import refused
from tests.support.certificates import self_signed
from tests.support.socket_transport import SocketTransport
from tests.support.stacks import metric
from tests.support.waiting import wait_until

LIST_KEYS = "/brewhouse.v1.GameService/ListKeys"
WATCH_NOTICES = "/brewhouse.v1.NoticeService/WatchNotices"


@pytest.mark.parametrize(
    ("origin", "allowed"),
    [
        ("OWN", True),
        ("https://app.example", True),
        ("https://other.example", False),
        ("http://127.0.0.1:1", False),
        ("null", False),
        ("http://[", False),
    ],
)
async def test_only_the_gateways_own_pages_and_listed_origins_may_connect(
    extra_gateway, origin, allowed
):
    gateway = await extra_gateway(cors_origins=["https://app.example"])
    origin = origin.replace("OWN", gateway.http_url)
    try:
        status = (await gateway.wire.http.ws_connect("/socket", origin=origin))._response.status
    except aiohttp.WSServerHandshakeError as error:
        status = error.status
    assert status == (101 if allowed else 403)


@pytest.mark.parametrize(
    "frame",
    [
        b"\xff",
        "[]",
        "{",
        '{"id": 1, "methd": "x"}',
        SocketRequest(method=LIST_KEYS).SerializeToString(),
    ],
)
async def test_a_frame_that_names_no_call_closes_the_socket_with_a_reason(wire, frame):
    async with wire.http.ws_connect("/socket") as line:
        await (line.send_bytes if isinstance(frame, bytes) else line.send_str)(frame)
        closing = await line.receive()
    assert (closing.data, closing.extra) == (1008, "BAD_REQUEST")


async def test_a_bad_call_fails_alone(wire):
    async with wire.http.ws_connect("/socket") as line:
        for opening, reason in [
            ({"method": "/brewhouse.internal.v1.EngineService/CreateGame"}, "UNKNOWN_METHOD"),
            ({"method": LIST_KEYS, "message": {"colour": 1}}, "BAD_REQUEST"),
            ({"method": LIST_KEYS, "message": 7}, "BAD_REQUEST"),
            ({"method": WATCH_NOTICES}, "TOKEN_MISSING"),
        ]:
            await line.send_json({"id": 1, **opening})
            assert (await line.receive_json())["error"]["reason"] == reason
        await line.send_json({"id": 1, "method": LIST_KEYS})
        assert (await line.receive_json())["message"]["keys"]


@pytest.mark.parametrize("same_device", [True, False])
async def test_a_stream_outlives_its_token_only_with_a_fresh_one_of_its_device(
    cast, extra_gateway, monkeypatch, same_device
):
    expiries = []
    monkeypatch.setattr(StreamRevoker, "_time_expiry", lambda *both: expiries.append(both))
    gateway, player = await extra_gateway(access_token_seconds=1000), await cast.player()
    refresh = RefreshTokenRequest(refresh_token=player.credential.refresh_token)
    fresh = (await gateway.wire.value(refresh)).access_token
    async with (
        SocketTransport(gateway.http_url) as line,
        aclosing(line.stream(WATCH_NOTICES, b"", token(player))) as notices,
    ):
        await anext(notices)
        await line.unary(LIST_KEYS, b"", fresh if same_device else token(await cast.player()))
        [(revoker, call)] = expiries
        await revoker._renew_or_end(call)
        assert len(expiries) == 1 + same_device

        await player.player.sign_out(all_devices=True)
        with refused("TOKEN_REVOKED" if same_device else "TOKEN_EXPIRED"):
            await anext(notices)


async def test_cancelling_and_hanging_up_both_end_a_stream(stack, cast):
    player = await cast.player()
    opening = PlayRequest(game_id=await private_game(player)).SerializeToString()
    engine, path = stack.engines[0], "/brewhouse.v1.GameService/Play"
    before = metric(engine, "brewhouse_watchers")
    async with SocketTransport(stack.http_url) as line:
        first, second = (line.stream(path, opening, token(player)) for _ in range(2))
        await anext(first), await anext(second)
        await first.aclose()
        await wait_until(lambda: metric(engine, "brewhouse_watchers") <= before + 1)
    await wait_until(lambda: metric(engine, "brewhouse_watchers") <= before)
    await second.aclose()


async def test_a_call_beyond_the_sockets_limit_is_refused(cast, extra_gateway, monkeypatch):
    monkeypatch.setattr(socket, "_MOST_CALLS", 1)
    gateway, player = await extra_gateway(), await cast.player()
    request = WatchNoticesRequest().SerializeToString()
    async with (
        SocketTransport(gateway.http_url) as line,
        aclosing(line.stream(WATCH_NOTICES, request, token(player))) as notices,
    ):
        await anext(notices)
        with refused("RATE_LIMITED"):
            await line.unary(LIST_KEYS, b"", "")


async def test_a_client_that_asks_and_never_reads_is_hung_up_on(stack, wire, cast):
    [offer, *_] = (await cast.client().game.list_rulesets()).rulesets
    request = GetRulesetRequest(hash=offer.hash, include_content=True).SerializeToString()
    gateway = stack.gateways[0]
    before = metric(gateway, "brewhouse_limit_refusals_total", limit="slow_socket")

    async def ask_for_ever():
        async with wire.http.ws_connect("/socket") as line:
            for number in range(1, 20_000):
                method = "/brewhouse.v1.GameService/GetRuleset"
                frame = SocketRequest(id=number, method=method, message=request)
                await line.send_bytes(frame.SerializeToString())
                await asyncio.sleep(0.001)

    asking = asyncio.create_task(ask_for_ever())
    await wait_until(
        lambda: metric(gateway, "brewhouse_limit_refusals_total", limit="slow_socket") > before
    )
    await wait_until(lambda: not metric(gateway, "brewhouse_open_sockets"))
    asking.cancel()
    await asyncio.gather(asking, return_exceptions=True)


async def test_a_token_is_bounded_as_a_header_is(wire):
    async with wire.http.ws_connect("/socket") as line:
        await line.send_json(
            {"id": 1, "method": LIST_KEYS, "authorization": "Bearer " + "a" * 20_000}
        )
        closing = await line.receive()
    assert (closing.data, closing.extra) == (1008, "REQUEST_TOO_LARGE")


async def test_a_client_that_leaves_before_its_refusal_is_no_failure(extra_gateway, caplog):
    gateway = await extra_gateway()
    line = await gateway.wire.http.ws_connect("/socket")
    for _ in range(10):
        await line.send_json({"id": 1, "method": "/no.Such/Method"})
    line._response.connection.transport.abort()
    await wait_until(lambda: not REGISTRY.get_sample_value("brewhouse_open_sockets"))
    assert [record for record in caplog.records if record.levelname == "ERROR"] == []


@pytest.mark.parametrize(
    "frame",
    [{}, {"authorization": ""}, {"id": 7, "cancel": True}, {"id": 7, "method": "/no"}, "ping"],
    ids=str,
)
async def test_frames_that_open_no_call_count_against_the_address(extra_gateway, frame):
    gateway = await extra_gateway(
        rate_limits=True, address_calls_per_minute=5, trusted_proxies=["127.0.0.1"]
    )
    address = {"x-forwarded-for": f"2001:db8:{secrets.token_hex(2)}:{secrets.token_hex(2)}::1"}
    async with gateway.wire.http.ws_connect("/socket", headers=address) as line:

        async def send_and_ask(frames):
            for _ in range(frames):
                await (line.ping() if frame == "ping" else line.send_json(frame))
            await line.send_json({"id": 1, "method": LIST_KEYS})
            while (answer := await line.receive()).data != 1008 and answer.json()["id"] != 1:
                pass
            return answer

        assert "message" in (await send_and_ask(socket._FREE_FRAMES_BETWEEN_PINGS)).json()
        assert (await send_and_ask(5)).extra == "RATE_LIMITED"


async def test_a_socket_closes_once_a_ping_goes_unanswered(extra_gateway, monkeypatch):
    monkeypatch.setattr(socket, "_PING_SECONDS", 0.02)
    async with (await extra_gateway()).wire.http.ws_connect("/socket", autoping=False) as line:
        assert (await line.receive()).type == aiohttp.WSMsgType.PING
        assert (await line.receive()).data == 1011


async def test_a_gateway_that_stops_closes_its_sockets_as_a_restart(extra_gateway):
    gateway = await extra_gateway()
    async with gateway.wire.http.ws_connect("/socket") as line:
        gateway.stop.set()
        assert (await line.receive()).data == 1012


async def test_a_frame_that_is_too_large_closes_the_socket(extra_gateway, monkeypatch):
    monkeypatch.setattr(socket, "LARGEST_REQUEST", 0)
    async with (await extra_gateway()).wire.http.ws_connect("/socket") as line:
        await line.send_bytes(bytes(socket.LARGEST_HEAD + 1))
        assert (await line.receive()).data == 1009


async def test_it_works_over_tls_in_a_real_process(start_stack, tmp_path):
    """That runs on uvloop, whose TLS differs from that of the loop that tests have."""
    certificate, key = self_signed(tmp_path)
    files = {"BREWHOUSE_TLS_CERT_FILE": str(certificate), "BREWHOUSE_TLS_KEY_FILE": str(key)}
    stack, trust = start_stack(settings=files), ssl.create_default_context(cafile=certificate)
    async with (
        aiohttp.ClientSession() as http,
        http.ws_connect(f"{stack.http_url}/socket", ssl=trust) as line,
    ):
        await line.send_json({"id": 1, "method": LIST_KEYS})
        assert (await line.receive_json())["message"]["keys"]
        stopping = asyncio.create_task(asyncio.to_thread(stack.gateways[0].stop))
        assert (await line.receive()).data == 1012
        await stopping
    assert "Traceback" not in stack.logs()


async def test_a_socket_carries_more_than_may_wait_on_a_connection(extra_gateway, monkeypatch):
    monkeypatch.setattr(connection, "_MOST_WAITING_BYTES", 2000)
    async with (await extra_gateway()).wire.http.ws_connect("/socket") as line:
        await line.send_json({"id": 1, "method": LIST_KEYS, "traceId": "x" * 3000})
        assert (await line.receive_json())["message"]["keys"]
