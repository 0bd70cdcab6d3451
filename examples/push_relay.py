"""An app's backend that turns Brewhouse's webhooks into native pushes, through Firebase (FCM).

Usage: WEBHOOK_SECRET=whsec_... FCM_PROJECT=my-project python push_relay.py TOKENS.json

TOKENS.json maps each player's id to their phone's FCM token, and stands in for your database.
Google's access token comes from `gcloud`. Serve port 8090 behind HTTPS, and give that address to
SetWebhook.
"""

import asyncio
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from aiohttp import ClientSession, ClientTimeout, web
from standardwebhooks import Webhook, WebhookVerificationError

TITLES = {
    "match_found": "Your game is ready",
    "reveal_due": "Your game is ready",
    "your_turn": "It is your turn",
    "time_low": "Your time is running out",
    "game_over": "Your game is over",
    "invitation": "You are invited to a game",
    "rematch_offer": "Play again?",
}
USUAL_LIFE_SECONDS = 24 * 3600
LONGEST_LIFE_SECONDS = 28 * 24 * 3600


def message_for(kind: str, notice: dict[str, Any], token: str) -> dict[str, Any] | None:
    """FCM's HTTP v1 message, or None if the notice is not worth a push."""
    if kind not in TITLES:
        return None
    about = next(value for value in notice.values() if isinstance(value, dict))
    usual_end_ms = int(notice["timeMs"]) + USUAL_LIFE_SECONDS * 1000
    end = int(about.get("deadlineTimeMs", usual_end_ms)) // 1000
    if (life := min(end - int(time.time()), LONGEST_LIFE_SECONDS)) <= 0:
        return None
    # A push replaces the last about the same thing, so a repeated delivery shows only once.
    topic = about.get("tableId") or about["gameId"]
    return {
        "token": token,
        "notification": {"title": TITLES[kind]},
        "data": {"kind": kind, "id": topic},
        "android": {"collapse_key": topic, "ttl": f"{life}s", "notification": {"tag": topic}},
        "apns": {"headers": {"apns-collapse-id": topic, "apns-expiration": str(end)}},
    }


def relay(secret: str, file: Path, send_url: str, authorize: Callable[[], str]) -> web.Application:
    tokens = json.loads(file.read_bytes())

    def forget(player_id: str) -> None:
        tokens.pop(player_id, None)
        file.write_text(json.dumps(tokens), "utf-8")

    async def receive(request: web.Request) -> web.Response:
        try:
            event = Webhook(secret).verify(await request.read(), dict(request.headers))
        except (WebhookVerificationError, ValueError):
            return web.Response(status=401)
        kind, notice = event["type"].removeprefix("notice."), event["data"]
        token = tokens.get(notice["playerId"])
        if kind == "account_deleted":
            forget(notice["playerId"])
        elif token and (message := message_for(kind, notice, token)):
            headers = {"authorization": f"Bearer {await asyncio.to_thread(authorize)}"}
            async with (
                ClientSession(timeout=ClientTimeout(total=10)) as session,
                session.post(send_url, json={"message": message}, headers=headers) as answer,
            ):
                if not answer.ok:
                    if "UNREGISTERED" not in await answer.text():
                        # Brewhouse will try again, so this needs no queue of its own.
                        return web.Response(status=502)
                    forget(notice["playerId"])
        return web.Response(status=204)

    app = web.Application()
    app.router.add_post("/", receive)
    return app


def gcloud_token() -> str:
    return subprocess.check_output(["gcloud", "auth", "print-access-token"], text=True).strip()


if __name__ == "__main__":
    url = f"https://fcm.googleapis.com/v1/projects/{os.environ['FCM_PROJECT']}/messages:send"
    backend = relay(os.environ["WEBHOOK_SECRET"], Path(sys.argv[1]), url, gcloud_token)
    web.run_app(backend, host="127.0.0.1", port=8090)
