"""Takes a client's part by hand on a real server's socket, and writes down what is said."""

import asyncio
import json
import random
from collections import defaultdict
from itertools import count

from google.protobuf.json_format import MessageToDict

FORMAT_VERSION = 1


class Recording:
    """Of a new game of two. `other_device` is the recorded player's, and is not recorded."""

    def __init__(self, socket, players):
        self.steps = []
        self._socket = socket
        self._players = players
        self._chance = random.Random(1)
        self._ids = count(1)
        self._frames = defaultdict(asyncio.Queue)
        self._views = {}
        self._held = 0
        self._position = {}
        self._tokens = {}
        self._text = {}

    async def deal(self):
        host, guest = self._players
        table = (await host.table.create_table(seat_count=2, start_when_full=True)).table
        await guest.table.join_table(invite_code=table.invite_code)
        async for reply in host.table.watch_table(table_id=table.id):
            self._game_id = reply.table.game_id
        for player in self._players:
            joined = await player.game.join_game(game_id=self._game_id, entropy=bytes(16))
        self._seats = self._players if joined.game.your_seat else self._players[::-1]
        self.other_device = self._seats[joined.game.board.turn.seat_to_act]
        await self.look()

    async def listen(self):
        async for message in self._socket:
            frame = message.json()
            self._frames[frame["id"]].put_nowait(frame)

    async def look(self):
        """Learns the player's whole view from the server."""
        reply = await self.other_device.game.get_game(game_id=self._game_id, **self._text)
        self.game = reply.game
        self._views[self.game.version] = view = MessageToDict(self.game)
        del view["serverTimeMs"]

    async def move(self):
        """Whoever is to act does so, on a device that is not recorded."""
        player = self._seats[self.game.board.turn.seat_to_act]
        game = (await player.game.get_game(game_id=self._game_id)).game
        action = self._chance.choice(game.legal_actions)
        await player.game.submit_action(
            game_id=game.id, expected_version=game.version, action=action
        )
        await self.look()

    async def resign(self):
        await self.other_device.game.resign_game(game_id=self._game_id)
        await self.look()

    async def undoable_actions(self):
        reply = await self.other_device.game.preview_actions(
            game_id=self._game_id, expected_version=self.game.version
        )
        legal = enumerate(reply.game.legal_actions)
        return [MessageToDict(one) for index, one in legal if index not in reply.final_indexes]

    async def open(self, include_text=False):
        self._text = {"include_text": True} if include_text else {}
        await self.look()
        credential = self.other_device.credential
        self.sign_in(credential.access_token, credential.refresh_token)
        joined = await self.other_device.game.join_game(
            game_id=self._game_id, entropy=bytes(16), **self._text
        )
        self._start = {
            "accessToken": credential.access_token,
            "refreshToken": credential.refresh_token,
            "includeText": include_text,
            **MessageToDict(joined),
        }
        self.player("open")
        self._hold(self.game.version)
        return await self.watch()

    def sign_in(self, access_token, refresh_token):
        self._access_token, self.refresh_token = access_token, refresh_token
        number = len(self._tokens) // 2 + 1
        self._tokens |= {access_token: f"access-{number}", refresh_token: f"refresh-{number}"}

    def player(self, does, **more):
        self.steps.append({"player": does, **more})

    async def call(self, method, message, signed=True):
        frame = {
            "id": next(self._ids),
            "method": f"/brewhouse.v1.{method}",
            "authorization": f"Bearer {self._access_token}" if signed else "",
            "message": message,
        }
        self.steps.append({"client": frame})
        await self._socket.send_json(frame)
        return frame["id"]

    async def watch(self):
        request = {"gameId": self._game_id, **self._position, "changesOnly": True}
        text = {"includeText": True} if self._text else {}
        return await self.call("GameService/WatchGame", request | text)

    async def choose(self, method, **fields):
        """Calls a method on the view that is held. Its reply is ready, and has yet to be heard."""
        view = self._views[self._held]
        base = {"gameId": view["id"], "expectedVersion": self._held, "expectedHash": view["hash"]}
        call = await self.call(f"GameService/{method}", base | fields)
        self._frames[call].put_nowait(await self._frames[call].get())
        await self.look()
        return call

    async def hear(self, call):
        frame = await self._frames[call].get()
        self.steps.append({"server": frame})
        message = frame.get("message", {})
        if "entry" in message and not frame.get("end"):
            entry = message["entry"]
            self._position = {"afterVersion": entry["version"], "afterHash": entry["hash"]}
        if (version := message.get("game", {}).get("version", 0)) > self._held:
            self._hold(version)
        return frame

    async def catch_up(self, stream):
        message = {}
        while message.get("game", {}).get("version") != self.game.version:
            message = (await self.hear(stream))["message"]

    async def cut(self, call):
        self.steps.append({"cut": call})
        await self._socket.send_json({"id": call, "cancel": True})

    async def lose_reply(self, call):
        await self._frames[call].get()
        self.steps.append({"cut": call})

    def forget(self):
        self._held, self._position = 0, {}
        self.steps[-1]["view"] = None

    def file(self):
        """JSON with a line for each step, and with names in place of the tokens."""
        start, *steps = (
            json.dumps(part, separators=(",", ":")) for part in (self._start, *self.steps)
        )
        text = f'{{"formatVersion":{FORMAT_VERSION},\n"start":{start},\n"steps":[\n'
        text += ",\n".join(steps) + "\n]}\n"
        for token, name in self._tokens.items():
            text = text.replace(token, name)
        return text

    def _hold(self, version):
        self._held = version
        self.steps[-1]["view"] = self._views[version]
