import asyncio
import json
import shutil

import pytest

from brewhouse.ids import new_id
from brewhouse_server.rpc.pages import page_token
from tests.gateway.stage import private_game, token
from tests.support.stacks import metric
from tests.support.waiting import wait_until


async def next_event(stream):
    lines = (await stream.readuntil(b"\n\n")).decode().strip().split("\n")
    return dict(line.split(": ", 1) for line in lines)


def signed_in(player):
    return {"authorization": f"Bearer {token(player)}"}


async def test_it_starts_from_now_or_from_the_start_and_resumes(cast, wire):
    ada, bo = await cast.player(), await cast.player()
    first, mine = await private_game(ada), f"/changes?player_id={ada.player_id}"

    async def game_in(reply):
        while "data" not in (event := await next_event(reply.content)):
            pass
        change = json.loads(event["data"])
        assert event["id"] == change["cursor"]
        return change["gameId"], event["id"]

    async with wire.http.get(f"{mine}&from_start=true", headers=signed_in(ada)) as reply:
        assert reply.headers["content-type"] == "text/event-stream"
        assert reply.headers["x-accel-buffering"] == "no"
        game_id, cursor = await game_in(reply)
        assert game_id == first
    async with wire.http.get(mine, headers=signed_in(ada)) as reply:
        assert (await next_event(reply.content)).keys() == {"id"}
        await private_game(bo)
        second = await private_game(ada)
        assert (await game_in(reply))[0] == second
    resuming = signed_in(ada) | {"last-event-id": cursor}
    async with wire.http.get(f"{mine}&from_start=true", headers=resuming) as reply:
        assert (await game_in(reply))[0] == second


@pytest.mark.parametrize(
    ("query", "headers", "status", "says"),
    [
        ("player=ada", {}, 400, "player"),
        ("player_id=!", {}, 400, "player_id"),
        (f"player_id={new_id()}&player_id={new_id()}", {}, 400, "twice"),
        ("from_start=perhaps", {}, 400, "start"),
        (f"app_id={new_id()}", {}, 403, "NOT_THAT_APP"),
        ("", {"last-event-id": "nonsense"}, 400, "token"),
        ("", {"last-event-id": page_token("results", "999999999/mark")}, 400, "FEED_REWOUND"),
        ("", {"authorization": "Bearer nonsense"}, 401, "unauthenticated"),
    ],
    ids=["unknown", "no id", "twice", "no flag", "app", "no cursor", "rewound", "no token"],
)
async def test_a_bad_request_is_refused_before_the_stream_begins(
    wire, query, headers, status, says
):
    async with wire.http.get(f"/changes?{query}", headers=headers) as reply:
        assert reply.status == status
        assert says.lower() in (await reply.text()).lower()


async def test_it_counts_as_a_stream_until_its_reader_leaves(cast, stack, extra_gateway):
    http = (await extra_gateway(rate_limits=True, player_streams=1)).wire.http
    headers = signed_in(await cast.player())
    (matchmaking,) = (one for one in stack.services if one.name.startswith("matchmaking"))

    def open_streams():
        method = "/brewhouse.v1.HistoryService/WatchChanges"
        return metric(matchmaking, "brewhouse_open_streams", method=method)

    async def status():
        async with http.get("/changes", headers=headers) as reply:
            return reply.status

    async def one_fits():
        return await status() == 200

    async with http.get("/changes", headers=headers):
        assert open_streams()
        assert await status() == 429
    await wait_until(one_fits)
    await wait_until(lambda: not open_streams())


@pytest.mark.skipif(not shutil.which("curl"), reason="needs curl")
async def test_plain_curl_follows_it(stack):
    curl = await asyncio.create_subprocess_exec(
        "curl", "-sN", "--noproxy", "*", f"{stack.http_url}/changes", stdout=asyncio.subprocess.PIPE
    )
    try:
        assert "id" in await next_event(curl.stdout)
    finally:
        curl.kill()
        await curl.wait()
