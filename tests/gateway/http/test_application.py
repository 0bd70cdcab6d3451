import asyncio
import base64
import json
import ssl

import aiohttp
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc

from brewhouse.v1.game_pb2 import GetRulesetRequest, ListRulesetsRequest
from brewhouse.v1.player_pb2 import CreateGuestRequest
from brewhouse_gateway.http import application, connection
from tests.gateway.stage import token
from tests.gateway.wire import METHODS, envelope
from tests.support.certificates import self_signed
from tests.support.proxy import Proxy
from tests.support.stacks import log_events
from tests.support.waiting import wait_until

CREATE_GUEST = METHODS["PlayerService/CreateGuest"].path
GET_RULESET = METHODS["GameService/GetRuleset"].path


@pytest.mark.parametrize("body", ['{"display_name":"Zoë"}', '{"displayName":"Zo\\u00eb"}'])
async def test_json_takes_either_spelling(wire, body):
    headers = {"content-type": "application/json; charset=utf-8"}
    async with wire.http.post(CREATE_GUEST, data=body, headers=headers) as reply:
        assert (await reply.json())["player"]["displayName"] == "Zoë"
        assert reply.headers["cache-control"] == "no-store"


@pytest.mark.parametrize(
    ("path", "content_type", "status", "says"),
    [
        (CREATE_GUEST, "application/x-www-form-urlencoded", 415, "application/json"),
        (CREATE_GUEST, "application/grpc", 415, "port of its own"),
        (METHODS["GameService/WatchGame"].path, "application/json", 415, "connect+json"),
        ("/brewhouse.v1.PlayerService/Nothing", "application/json", 404, "no such method"),
    ],
)
async def test_a_first_mistake_gets_a_sentence(wire, path, content_type, status, says):
    async with wire.http.post(path, data=b"{}", headers={"content-type": content_type}) as reply:
        assert reply.status == status
        assert says in (await reply.json())["message"]


@pytest.mark.parametrize("body", [b"", b"\0\0", b"\1\0\0\0\0", envelope(b"") * 2, b"\x7f" * 9])
async def test_bad_framing_is_the_clients_fault(wire, body):
    headers = {"content-type": "application/grpc-web"}
    async with wire.http.post(CREATE_GUEST, data=body, headers=headers) as reply:
        assert b"grpc-status: 3\r\n" in await reply.read()


async def test_a_header_that_is_not_text_is_no_failure(stack):
    reader, writer = await asyncio.open_connection("127.0.0.1", stack.http_url.rpartition(":")[2])
    head = f"POST {CREATE_GUEST} HTTP/1.1\r\nhost: a\r\ncontent-type: application/json\r\n"
    writer.write(head.encode() + b"authorization: Bearer \xff\r\ncontent-length: 0\r\n\r\n")
    assert b" 401 " in await reader.readline()
    writer.close()


async def test_a_ruleset_is_compressed_and_can_be_cached_for_good(wire):
    ruleset_hash = (await wire.value(ListRulesetsRequest())).rulesets[0].hash
    for asked, status in ((ruleset_hash, 200), (bytes(32), 404)):
        message = json.dumps({"hash": base64.b64encode(asked).decode()})
        query = {"encoding": "json", "message": message}
        async with wire.http.get(GET_RULESET, params=query) as reply:
            assert reply.status == status
            assert ("immutable" in reply.headers["cache-control"]) == (status == 200)
            assert (reply.headers.get("content-encoding") == "gzip") == (status == 200)
    plain = await wire.value(GetRulesetRequest(hash=ruleset_hash), protocol="grpc-web")
    assert plain == await wire.value(GetRulesetRequest(hash=ruleset_hash), protocol="json")


async def test_a_request_id_is_logged_and_a_token_never_is(stack, cast, wire):
    player = await cast.player()
    request_id = f"trace-{player.player_id}"
    await wire.value(ListRulesetsRequest(), token(player), "json", {"x-request-id": request_id})
    for service in (stack.gateways[0], stack.engines[0]):
        await wait_until(
            lambda service=service: request_id in {e.get("request_id") for e in log_events(service)}
        )
    assert token(player) not in stack.logs()
    assert player.credential.refresh_token not in stack.logs()


async def test_files_are_served_with_a_strict_policy_and_only_from_their_folder(
    extra_gateway, tmp_path, monkeypatch
):
    (tmp_path / "web").mkdir()
    for name in ("web/index.html", "web/app.js", "web/.hidden", "web/__init__.py", "secret"):
        (tmp_path / name).write_text(name)
    monkeypatch.setattr(application, "WEB_FOLDER", tmp_path / "web")
    gateway = await extra_gateway()

    async with gateway.wire.http.get("/") as page:
        assert await page.text() == "web/index.html"
    assert page.headers["content-encoding"] == "gzip"
    assert "default-src 'self'" in page.headers["content-security-policy"]
    assert page.headers["cache-control"] == "no-cache"
    assert page.headers["x-content-type-options"] == "nosniff"
    assert "unsafe-" not in page.headers["content-security-policy"]
    for path, status in (("/", 304), ("/app.js", 200)):
        async with gateway.wire.http.get(
            path, headers={"if-none-match": page.headers["etag"]}
        ) as r:
            assert r.status == status
    assert r.content_type == "text/javascript"

    outside = ("/../secret", "/%2e%2e/secret", f"/{tmp_path}/secret")
    for path in (*outside, "/.hidden", "/__init__.py", "/%00", "/x", "/" + "x" * 300):
        reader, writer = await asyncio.open_connection("127.0.0.1", gateway.settings.http_port)
        writer.write(f"GET {path} HTTP/1.1\r\nhost: a\r\n\r\n".encode())
        assert b" 404 " in await reader.readline(), path
        writer.close()


async def test_only_the_listed_origins_may_call_from_a_page(wire, extra_gateway):
    listed, other = "https://play.example", "https://other.example"
    allowing = (await extra_gateway(cors_origins=[listed])).wire
    for gateway, origin, allowed in (
        (allowing, listed, listed),
        (allowing, other, None),
        (wire, listed, None),
    ):
        headers = {
            "origin": origin,
            "access-control-request-method": "POST",
            "access-control-request-headers": "authorization",
        }
        async with gateway.http.options(CREATE_GUEST, headers=headers) as reply:
            assert reply.headers.get("access-control-allow-origin") == allowed
            if allowed:
                assert reply.headers["access-control-allow-headers"] == "authorization"
        async with gateway.http.post(CREATE_GUEST, json=[], headers=headers) as reply:
            assert reply.headers.get("access-control-allow-origin") == allowed
            if allowed:
                assert "brewhouse-reason" in reply.headers["access-control-expose-headers"]


async def test_both_ports_use_tls_when_given_a_certificate(cast, extra_gateway, tmp_path):
    certificate, key = self_signed(tmp_path)
    gateway = await extra_gateway(tls_cert_file=certificate, tls_key_file=key)
    for grpc_address in (None, gateway.grpc_address):
        options = {"grpc_address": grpc_address, "root_certificates": certificate.read_bytes()}
        assert (await cast.client(gateway, **options).sign_in_as_guest("Ada")).id
    assert (await gateway.wire.ask(CreateGuestRequest())).code == "UNAVAILABLE"
    with pytest.raises(aiohttp.ClientConnectorCertificateError):
        await gateway.wire.http.get("/readyz", ssl=ssl.create_default_context())


async def test_readiness_and_health_follow_the_services_behind(stack, extra_gateway):
    with Proxy(int(stack.matchmakers[0].grpc_address.rpartition(":")[2])) as proxy:
        wire = (await extra_gateway(matchmaking_addresses=[proxy.address])).wire

        async def says(status, words, health):
            answer = await health_pb2_grpc.HealthStub(wire.channel).Check(
                health_pb2.HealthCheckRequest()
            )
            async with wire.http.get("/readyz") as reply:
                found = reply.status, words in await reply.text(), answer.status
            return found == (status, True, answer.ServingStatus.Value(health))

        await wait_until(lambda: says(200, "ready", "SERVING"))
        proxy.refuse()
        proxy.cut()
        await wait_until(lambda: says(503, "matchmaking", "NOT_SERVING"))


async def test_a_request_that_never_finishes_is_hung_up_on(extra_gateway, monkeypatch):
    monkeypatch.setattr(connection, "_REQUEST_SECONDS", 0.05)
    gateway = await extra_gateway()
    reader, writer = await asyncio.open_connection("127.0.0.1", gateway.settings.http_port)
    writer.write(b"POST / HTTP/1.1\r\n")
    assert await reader.read() == b""
    writer.close()
