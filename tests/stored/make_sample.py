"""Saves all that a small deployment stores, what it answers about it, and its example programs.

Run it once for each release, from that release's checkout, and never again for that one:

    PYTHONPATH=. .venv/bin/python tests/stored/make_sample.py

Put Redis 7.0 first on PATH, since its files open only on a Redis as new as their writer.
"""

import asyncio
import gzip
import json
import subprocess
import sys
import tarfile
import tempfile
from importlib.metadata import version
from pathlib import Path

import redis
from aiohttp import web
from aiohttp.test_utils import TestServer
from google.protobuf.json_format import MessageToDict, MessageToJson

from brewhouse.client import Credential, CredentialFile
from brewhouse.record import KeptReceipt
from brewhouse.tournament.state import Phase
from brewhouse.v1.player_pb2 import REPORT_REASON_CHEATING
from brewhouse_cli.tournament.demo import make_admin
from brewhouse_matchmaking.keys import TICKET_DEADLINES
from brewhouse_server.clock import system_clock
from tests.gateway.players.provider import CLIENT_ID, LoopbackProvider
from tests.support.stacks import InspectableStack
from tests.support.waiting import wait_until
from tests.tournament.event import Event

FOLDER = Path(__file__).with_name("samples")
BY_POST = {"time_control": {"correspondence": {"days_per_turn": 3}}}
_MOVING_TIMES = ("serverTimeMs", "refreshTimeMs", "expireTimeMs")
_PROGRAMS = ("examples", "protos", "buf.yaml", "docs/first-game.md", "docs/client-guide.md")
_YEAR_2200_MS = 7_258_118_400_000


class Outside(LoopbackProvider):
    """An identity provider and an app's backend. The data holds their address, so it is fixed."""

    _PORT = 28417
    issuer = f"http://127.0.0.1:{_PORT}"

    def __init__(self):
        super().__init__(system_clock)
        self.deliveries = []
        self.settings = {
            "BREWHOUSE_OIDC_ISSUERS": self.issuer,
            "BREWHOUSE_OIDC_AUDIENCES": CLIENT_ID,
            "BREWHOUSE_WEBHOOK_ALLOW_HTTP": "on",
            "BREWHOUSE_WEBHOOK_NETWORKS": "127.0.0.1",
        }

    async def __aenter__(self):
        await wait_until(self._listen, f"another run of the tests to give up port {self._PORT}")
        return self

    async def _listen(self):
        app = web.Application()
        app.router.add_get("/.well-known/openid-configuration", self._configuration)
        app.router.add_get("/keys", self._keys)
        app.router.add_post("/hooks", self._receive)
        self._server = TestServer(app, host="127.0.0.1", port=self._PORT)
        try:
            await self._server.start_server()
        except OSError:
            await self._server.close()
            return False
        return True

    async def proof(self, client):
        nonce = (await client.player.create_nonce()).nonce
        return {"nonce": nonce, "id_token": self.id_token(nonce)}

    async def _receive(self, request):
        self.deliveries.append((await request.read(), dict(request.headers)))
        return web.Response(status=204)


def brewhouse(*arguments, **options):
    command = [sys.executable, "-m", "brewhouse_cli", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


async def answer(client, call, request):
    service, method = call.split(".")
    reply = await getattr(getattr(client, service), method)(**request)
    return json.loads(json.dumps(MessageToDict(reply)), object_hook=_without_moving_times)


def _without_moving_times(fields):
    return {name: value for name, value in fields.items() if name not in _MOVING_TIMES}


async def _deal(host, guest, **settings):
    made = await host.table.create_table(seat_count=2, settings=settings, start_when_full=True)
    game_id = (await guest.table.join_table(invite_code=made.table.invite_code)).table.game_id
    for player in (host, guest):
        await player.game.join_game(game_id=game_id, entropy=player.player_id.encode())
    return game_id


async def _play_an_archived_game(stack, ada, bo, out):
    game_id = await _deal(ada, bo, rated=True)
    game, _ = await asyncio.gather(ada.play_out(game_id), bo.play_out(game_id))
    receipt = (await ada.game.get_receipt(game_id=game_id, version=game.version)).receipt
    (out / "receipts.jsonl").write_text(KeptReceipt(receipt).line())
    with _redis_of(stack) as node:
        await wait_until(lambda: not any(node.scan_iter(f"*{game_id}", _type="stream")))
    # The games that finish later stay in Redis.
    del stack.engines[0].environment["BREWHOUSE_ARCHIVE_AFTER_SECONDS"]
    await stack.restart(stack.engines[0], gracefully=True)
    return game_id


async def play_round(event, number):
    [table] = await event.start_round(number)
    await event.join(table)
    await event.concede(table)
    await event.round_is_over()
    return table


async def _play_a_first_round(event):
    await event.create(rounds=2, manual_rounds=True)
    await event.enter_roster(4)
    return await play_round(event, 1)


async def _live_a_day(stack, event, outside, out):
    ada, bo, cy = [await event.guest(name) for name in ("Ada", "Bo 🌿", "Cy")]
    admin, dee = await event.device(), await event.device()
    await make_admin(stack, admin)
    archived = await _play_an_archived_game(stack, ada, bo, out)
    unfinished = await _deal(ada, bo, private=True, time_control={"untimed": {}})
    await ada.player.link_identity(**await outside.proof(ada))
    await ada.block.block_player(player_id=cy.player_id)
    await ada.player.report_player(
        player_id=cy.player_id, reason=REPORT_REASON_CHEATING, comment="Too lucky."
    )
    await admin.admin.ban_player(player_id=cy.player_id, reason="Rude.")

    registered = await bo.app.register_app(display_name="Pocket")
    backend = await event.enter_async_context(
        stack.client(credential=Credential(registered.secret_key))
    )
    webhook = (await backend.webhook.set_webhook(url=f"{outside.issuer}/hooks")).webhook
    await dee.sign_in_as_guest("Dee", app_id=registered.app.id)
    ticket = (await dee.matchmaking.create_ticket(player_counts=[2], settings=BY_POST)).ticket

    await _play_a_first_round(event)
    await event.rule("They have a train to catch.", drop=4)
    await play_round(event, 2)
    await event.until(lambda view: Phase(view.phase) is Phase.FINISHED)
    await event.save_archive(out / "tournament.zip")
    table = await _play_a_first_round(event)

    async def all_are_counted():
        rating = (await ada.rating.get_ratings(player_ids=[ada.player_id])).ratings[0]
        return rating.game_count and len((await ada.history.list_finished_games()).games) == 4

    await wait_until(all_are_counted, "the results to be taken in")
    (out / "keys.json").write_text(MessageToJson(await ada.game.list_keys()) + "\n")
    terminal = await event.device()
    await terminal.sign_in_as_guest("Eve")
    CredentialFile(out / "credential.json").save(terminal.credential)

    tournament = {"tournament_id": event.id}
    people = {"ada": ada, "bo": bo, "cy": cy, "dee": dee, "admin": admin}
    people |= {"organiser": event.organiser}
    people |= {f"entrant {number}": client for number, client in event.players.items()}
    questions = [
        ("ada", "game.get_game", {"game_id": archived}),
        ("ada", "game.get_game", {"game_id": table.game_id}),
        ("ada", "game.get_game", {"game_id": unfinished}),
        ("bo", "game.list_entries", {"game_id": unfinished, "include_payload": True}),
        ("ada", "game.list_my_games", {}),
        ("ada", "player.get_account", {}),
        ("ada", "player.batch_get_players", {"player_ids": [ada.player_id, bo.player_id]}),
        ("ada", "block.list_blocked_players", {}),
        ("ada", "rating.get_ratings", {"player_ids": [ada.player_id, bo.player_id]}),
        ("ada", "history.list_player_games", {"player_id": bo.player_id}),
        ("ada", "history.list_finished_games", {}),
        ("bo", "app.list_apps", {}),
        ("dee", "matchmaking.get_my_ticket", {}),
        ("admin", "admin.list_staff", {}),
        ("admin", "admin.list_reports", {}),
        ("admin", "admin.list_admin_acts", {}),
        ("cy", "player.get_account", {}),
        ("organiser", "tournament.get_tournament", tournament),
        ("organiser", "tournament.get_tournament_round", tournament | {"round": 1}),
    ]
    sample = {
        "archived_game_id": archived,
        "unfinished_game_id": unfinished,
        "tournament_id": event.id,
        "app_key": registered.secret_key,
        "webhook_secret": webhook.secret,
        "refresh_tokens": {who: one.credential.refresh_token for who, one in people.items()},
        "answers": [
            (who, call, request, await answer(people[who], call, request))
            for who, call, request in questions
        ],
    }
    # The one write that is not the release's own: no ticket waits for as long as a sample is kept.
    with _redis_of(stack) as node:
        node.zadd(TICKET_DEADLINES, {ticket.id: _YEAR_2200_MS})
    return sample


def _redis_of(stack):
    password = stack.settings["BREWHOUSE_REDIS_PASSWORD"]
    return redis.Redis(port=stack.redis.port, password=password)


def _pack(file, folder, names):
    with tarfile.open(file, "x:gz") as packed:
        for name in names:
            packed.add(folder / name, name)


async def main(scratch):
    out, data = FOLDER / version("brewhouse"), scratch / "data"
    out.mkdir(parents=True)
    archiving = {
        "BREWHOUSE_ARCHIVE_URL": str(scratch / "archive"),
        "BREWHOUSE_ARCHIVE_AFTER_SECONDS": "0",
    }
    async with (
        Outside() as outside,
        InspectableStack(data, sandbox=False, settings=outside.settings | archiving) as stack,
        Event(stack) as event,
    ):
        sample = await _live_a_day(stack, event, outside, out)
        brewhouse("export", "--all", "-o", out / "records.jsonl.gz", "--server", stack.http_url)
        brewhouse("backup", out / "backup.zip", "--data-dir", data)
    for log in (data / "logs").iterdir():
        log.unlink()
    _pack(out / "deployment.tar.gz", scratch, ["data", "archive"])
    _pack(out / "programs.tar.gz", Path(), _PROGRAMS)
    (out / "expected.json.gz").write_bytes(gzip.compress(json.dumps(sample).encode()))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(main(Path(folder)))
