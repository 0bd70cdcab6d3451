"""Saves what a small deployment keeps in Redis, and what it answers about it.

Run it once for each new data format, and never again for that one:

    .venv/bin/python -m tests.stored.make_sample format-2
"""

import asyncio
import base64
import gzip
import json
import sys
import tempfile
from pathlib import Path

import redis
from google.protobuf.json_format import MessageToDict

from brewhouse.v1.player_pb2 import REPORT_REASON_CHEATING
from brewhouse_cli.tournament.demo import make_admin
from tests.support.redis_servers import RedisNode
from tests.support.stacks import InspectableStack
from tests.support.waiting import wait_until
from tests.tournament.event import Event

FOLDER = Path(__file__).with_name("samples")
KEYS = {
    "BREWHOUSE_TOKEN_KEYS": "t" * 64,
    "BREWHOUSE_SIGNING_KEY": base64.b64encode(b"k" * 32).decode(),
}
_MOVING_TIMES = ("serverTimeMs", "refreshTimeMs")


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


async def _live_a_day(stack, event):
    ada, bo, cy = [await event.guest(name) for name in ("Ada", "Bo 🌿", "Cy")]
    admin = await event.device()
    await make_admin(stack, admin)
    finished = await _deal(ada, bo, rated=True)
    await asyncio.gather(ada.play_out(finished), bo.play_out(finished))
    unfinished = await _deal(ada, bo, private=True, time_control={"untimed": {}})
    await ada.block.block_player(player_id=cy.player_id)
    await ada.player.report_player(
        player_id=cy.player_id, reason=REPORT_REASON_CHEATING, comment="Too lucky."
    )
    await admin.admin.ban_player(player_id=cy.player_id, reason="Rude.")
    app = (await bo.app.register_app(display_name="Pocket")).app
    await bo.app.create_app_key(app_id=app.id)

    await event.create(rounds=2, manual_rounds=True)
    await event.enter_roster(4)
    for table in await event.start_round():
        await event.join(table)
        await event.concede(table)
    await event.round_is_over()

    async def both_are_counted():
        rating = (await ada.rating.get_ratings(player_ids=[ada.player_id])).ratings[0]
        return rating.game_count and len((await ada.history.list_finished_games()).games) == 2

    await wait_until(both_are_counted, "the results to be taken in")
    tournament = {"tournament_id": event.id}
    people = {"ada": ada, "bo": bo, "cy": cy, "admin": admin, "organiser": event.organiser}
    questions = [
        ("ada", "game.get_game", {"game_id": finished}),
        ("ada", "game.get_game", {"game_id": unfinished}),
        ("bo", "game.list_entries", {"game_id": unfinished, "include_payload": True}),
        ("ada", "game.list_my_games", {}),
        ("ada", "player.batch_get_players", {"player_ids": [ada.player_id, bo.player_id]}),
        ("ada", "block.list_blocked_players", {}),
        ("ada", "rating.get_ratings", {"player_ids": [ada.player_id, bo.player_id]}),
        ("ada", "history.list_player_games", {"player_id": bo.player_id}),
        ("ada", "history.list_finished_games", {}),
        ("bo", "app.list_apps", {}),
        ("admin", "admin.list_staff", {}),
        ("admin", "admin.list_reports", {}),
        ("admin", "admin.list_admin_acts", {}),
        ("cy", "player.get_account", {}),
        ("organiser", "tournament.get_tournament", tournament),
        ("organiser", "tournament.get_tournament_round", tournament | {"round": 1}),
    ]
    return {
        "unfinished_game_id": unfinished,
        "refresh_tokens": {who: one.credential.refresh_token for who, one in people.items()},
        "answers": [
            (who, call, request, await answer(people[who], call, request))
            for who, call, request in questions
        ],
    }


def _commands_to_rebuild(client, key):
    """Plain commands, since Redis's own dumps don't load in its older versions."""
    match client.type(key):
        case b"string":
            yield "SET", key, client.get(key)
        case b"hash":
            yield from (("HSET", key, *item) for item in client.hgetall(key).items())
        case b"list":
            yield "RPUSH", key, *client.lrange(key, 0, -1)
        case b"set":
            yield "SADD", key, *client.smembers(key)
        case b"zset":
            members = client.zrange(key, 0, -1, withscores=True)
            yield from (("ZADD", key, score, member) for member, score in members)
        case b"stream":
            for position, fields in client.xrange(key):
                yield "XADD", key, position, *(word for item in fields.items() for word in item)
            for group in client.xinfo_groups(key):
                yield "XGROUP", "CREATE", key, group["name"], group["last-delivered-id"], "MKSTREAM"
        case other:
            raise ValueError(f"{key} is a {other}.")


def _as_text(word):
    return word.decode("latin-1") if isinstance(word, bytes) else str(word)


async def main(name):
    with tempfile.TemporaryDirectory() as folder, RedisNode(Path(folder)) as node:
        with InspectableStack(redis=node, settings=KEYS) as stack:
            async with Event(stack) as event:
                sample = await _live_a_day(stack, event)
        client = redis.Redis(port=node.port, protocol=2)
        sample["commands"] = [
            list(map(_as_text, command))
            for key in sorted(client.keys())
            for command in _commands_to_rebuild(client, key)
        ]
    with gzip.open(FOLDER / f"{name}.json.gz", "xt") as file:
        json.dump(sample, file)


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
