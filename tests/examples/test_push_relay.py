"""The relay gets the gateway's own bodies, and pushes to a stand-in for FCM on loopback."""

import base64
import json
import runpy
from datetime import UTC, datetime

from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer
from standardwebhooks import Webhook

from brewhouse.v1.notice_pb2 import Notice
from brewhouse_gateway.webhooks.sender import body_of
from brewhouse_server.clock import system_clock
from tests.examples.conftest import ROOT

SECRET, WRONG_SECRET = (f"whsec_{base64.b64encode(c * 24).decode()}" for c in (b"a", b"b"))


async def test_a_signed_notice_becomes_a_push_until_its_token_is_forgotten(tmp_path):
    relay = runpy.run_path(str(ROOT / "examples/push_relay.py"))["relay"]
    file, pushes, now_ms = tmp_path / "tokens.json", [], system_clock()
    file.write_text(json.dumps({"ada": "good", "bo": "dead", "cy": "busy"}))

    async def send(request):
        assert request.headers["authorization"] == "Bearer key"
        pushes.append((await request.json())["message"])
        answers = {"good": (200, ""), "dead": (404, "UNREGISTERED"), "busy": (503, "UNAVAILABLE")}
        status, code = answers[pushes[-1]["token"]]
        return web.json_response({"error": {"details": [{"errorCode": code}]}}, status=status)

    async def deliver(player_id, secret=SECRET, **kind):
        body = body_of(Notice(id="n", player_id=player_id, time_ms=now_ms, **kind))
        now = datetime.now(UTC)
        headers = {
            "webhook-id": "n",
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": Webhook(secret).sign("n", now, body.decode()),
        }
        return (await backend.post("/", data=body, headers=headers)).status

    (fcm := web.Application()).router.add_post("/", send)
    turn = {"game_id": "g", "deadline_time_ms": now_ms + 600_000}
    async with (
        TestServer(fcm) as server,
        TestClient(TestServer(relay(SECRET, file, server.make_url("/"), lambda: "key"))) as backend,
    ):
        assert await deliver("ada", WRONG_SECRET, your_turn=turn) == 401
        assert await deliver("ada", your_turn={**turn, "deadline_time_ms": now_ms - 1}) == 204
        assert await deliver("ada", ticket_expired={}) == 204
        assert pushes == []
        statuses = [await deliver(player, your_turn=turn) for player in ("ada", "bo", "cy")]
        assert statuses == [204, 204, 502]
        assert await deliver("ada", account_deleted={}) == 204

    assert pushes[0]["android"]["collapse_key"] == "g"
    assert 0 < int(pushes[0]["android"]["ttl"].removesuffix("s")) <= 600
    assert pushes[0]["apns"]["headers"]["apns-expiration"] == str(now_ms // 1000 + 600)
    assert json.loads(file.read_text()) == {"cy": "busy"}
