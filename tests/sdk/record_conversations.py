"""Records sdk/conversations from a temporary server."""

import argparse
import asyncio
import tempfile
from contextlib import ExitStack
from pathlib import Path

import aiohttp
from google.protobuf.json_format import MessageToDict

from tests.sdk.recording import Recording
from tests.support.rewinding import Rewinder
from tests.support.stacks import InspectableStack

FOLDER = Path(__file__).parents[2] / "sdk/conversations"
# Long enough for a heartbeat to come first.
SETTINGS = {"BREWHOUSE_ACCESS_TOKEN_SECONDS": "25"}


async def merging(talk, _):
    while sum(len(seat.pool) for seat in talk.game.board.seats) > 2:
        await talk.move()
    await talk.catch_up(stream := await talk.open(include_text=True))
    while talk.game.board.turn.round == 1:
        await talk.move()
        await talk.catch_up(stream)
    await talk.resign()
    await talk.catch_up(stream)
    assert (await talk.hear(stream))["end"]


async def broken_stream(talk, _):
    await talk.hear(stream := await talk.open())
    for missed in (0, 2, 0):
        await talk.cut(stream)
        for _ in range(missed):
            await talk.move()
        await talk.catch_up(stream := await talk.watch())
    await talk.move()
    await talk.catch_up(stream)


async def heartbeats(talk, _):
    await talk.catch_up(stream := await talk.open())
    assert (await talk.hear(stream))["message"] == {}
    await talk.move()
    await talk.catch_up(stream)
    await talk.cut(stream)
    await talk.catch_up(await talk.watch())


async def restore(talk, server):
    await server.take_copy()
    await talk.catch_up(stream := await talk.open())
    for _ in range(2):
        await talk.move()
        await talk.catch_up(stream)
    await talk.cut(stream)
    await server.go_back(marked=False)
    await talk.look()
    assert (await talk.hear(await talk.watch()))["error"]["reason"] == "AHEAD_OF_LOG"
    talk.forget()
    await talk.catch_up(stream := await talk.watch())
    await talk.move()
    await talk.catch_up(stream)


async def expired_token(talk, _):
    await talk.catch_up(stream := await talk.open())
    while not (frame := await talk.hear(stream)).get("end"):
        pass
    assert frame["error"]["reason"] == "TOKEN_EXPIRED"
    refresh = "PlayerService/RefreshToken", {"refreshToken": talk.refresh_token}
    await talk.lose_reply(await talk.call(*refresh, signed=False))
    fresh = (await talk.hear(await talk.call(*refresh, signed=False)))["message"]
    talk.sign_in(fresh["accessToken"], fresh["refreshToken"])
    await talk.catch_up(await talk.watch())


async def racing_reply(talk, _):
    async def act(action):
        talk.player("act", action=action)
        return await talk.choose("SubmitAction", action=action, requestId=f"r{len(talk.steps)}")

    await talk.catch_up(stream := await talk.open())
    reply = await talk.hear(await act((await talk.undoable_actions())[0]))
    await talk.hear(await act(reply["message"]["game"]["legalActions"][0]))
    await talk.catch_up(stream)
    while not talk.game.legal_actions:
        await talk.move()
        await talk.catch_up(stream)
    overtaken = await act(MessageToDict(talk.game.legal_actions[0]))
    await talk.move()
    await talk.catch_up(stream)
    await talk.hear(overtaken)


async def draft(talk, _):
    async def preview(*actions):
        call = await talk.choose("PreviewActions", actions=actions)
        reply = (await talk.hear(call))["message"]
        talk.steps[-1]["draft"] = call
        return call, reply

    await talk.catch_up(stream := await talk.open())
    regretted, *_, action = await talk.undoable_actions()
    talk.player("draft")
    empty, _ = await preview()
    talk.player("add", action=regretted)
    await preview(regretted)
    talk.player("undo", draft=empty)
    actions, shown = [], {}
    while not shown.get("final"):
        talk.player("add", action=action)
        actions.append(action)
        _, shown = await preview(*actions)
        action = shown["game"]["legalActions"][0]
    talk.player("submit")
    request = {"actions": actions, "requestId": "the-draft"}
    await talk.lose_reply(await talk.choose("SubmitActions", **request))
    await talk.hear(await talk.choose("SubmitActions", **request))
    await talk.catch_up(stream)


CONVERSATIONS = {
    script.__name__.replace("_", "-"): script
    for script in (merging, broken_stream, heartbeats, restore, expired_token, racing_reply, draft)
}


async def record(name, server):
    async with (
        server.stack.client() as ada,
        server.stack.client() as bo,
        aiohttp.ClientSession(server.stack.http_url) as http,
        http.ws_connect("/socket") as socket,
        asyncio.timeout(60),
    ):
        await ada.sign_in_as_guest("Ada")
        await bo.sign_in_as_guest("Bo")
        talk = Recording(socket, [ada, bo])
        listening = asyncio.create_task(talk.listen())
        await talk.deal()
        await CONVERSATIONS[name](talk, server)
        listening.cancel()
    (FOLDER / f"{name}.json").write_text(talk.file(), "utf-8")


async def record_all(names, server):
    await asyncio.gather(*(record(name, server) for name in names if name != "restore"))
    # It takes the whole server back, so it runs alone.
    if "restore" in names:
        await record("restore", server)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"default: {' '.join(CONVERSATIONS)}")
    names = parser.parse_args().names or list(CONVERSATIONS)
    if unknown := set(names) - CONVERSATIONS.keys():
        parser.error(f"there is no conversation called {min(unknown)}")
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stacks:

        def start_stack(data):
            return stacks.enter_context(InspectableStack(data, settings=SETTINGS))

        asyncio.run(record_all(names, Rewinder(start_stack, Path(folder))))


if __name__ == "__main__":
    main()
