"""Engines in the test's own process, on a clock that the test moves, reached through real links."""

import asyncio
import base64
import contextlib
import random

import pytest

from brewhouse.ids import derived_id, new_id
from brewhouse.internal.v1 import engine_pb2
from brewhouse.internal.v1.caller_pb2 import Caller
from brewhouse.methods import method_for
from brewhouse.v1 import game_pb2
from brewhouse.v1.game_setup_pb2 import Occupant
from brewhouse_cli.stack.ports import LOOPBACK, free_port
from brewhouse_engine.main import start
from brewhouse_engine.settings import EngineSettings
from brewhouse_engine.storage import keys
from brewhouse_gateway.backends.engines import EngineRouter
from brewhouse_server.clock import system_clock
from brewhouse_server.process import Process
from brewhouse_server.reasons import ApiError
from brewhouse_server.rpc.calls import Call
from brewhouse_server.rpc.replicas import Replicas
from brewhouse_server.rpc.service_client import ServiceClient
from brewhouse_server.tasks import stop_task
from tests.support.waiting import PATIENCE, wait_until

ANN, BOB, CAT, DAN = PLAYERS = [derived_id(name) for name in ("ann", "bob", "cat", "dan")]
STRANGER = derived_id("stranger")
ADMIN = Caller(player_id=derived_id("admin"), admin=True)


def signing_key(filler):
    return base64.b64encode(filler * 32).decode()


@contextlib.contextmanager
def refused(reason):
    with pytest.raises(ApiError) as caught:
        yield
    assert caught.value.reason == reason, caught.value.message


async def linked(engines):
    request = game_pb2.ListKeysRequest(), game_pb2.ListKeysResponse
    await wait_until(lambda: engines.ask(*request), "a link to an engine", ignoring=ApiError)


class StoppedClock:
    def __init__(self):
        self.now = system_clock()

    def __call__(self):
        return self.now

    def jump(self, seconds):
        """Time in which no engine ran."""
        self.now += int(seconds * 1000)

    def run(self, seconds, redis):
        """Time in which some engine kept the pulse going."""
        self.jump(seconds)
        redis.client.mset({partition.pulse: self.now for partition in keys.PARTITIONS})


class Stream(Call):
    """A streaming call. Its responses wait in a queue, followed by None or the error."""

    def __init__(self, engines, request, caller):
        super().__init__({})
        self.caller = caller
        self.reading = asyncio.Event()
        self.reading.set()
        self._method = method_for(request)
        self._requests, self._responses = asyncio.Queue(), asyncio.Queue()
        self.write(request)
        self.task = asyncio.create_task(self._run(engines))

    async def _run(self, engines):
        try:
            async with self.interruptible():
                await engines.forward(self._method, self)
            self._responses.put_nowait(None)
        except ApiError as error:
            self._responses.put_nowait(error)

    async def receive(self):
        return await self._requests.get()

    async def send(self, data):
        await self.reading.wait()
        self._responses.put_nowait(self._method.response_type.FromString(data))

    def write(self, request):
        self._requests.put_nowait(request and request.SerializeToString())

    @property
    def unread(self):
        return list(self._responses._queue)

    async def next(self):
        response = await asyncio.wait_for(self._responses.get(), PATIENCE)
        if isinstance(response, ApiError):
            raise response
        return response

    async def rest(self):
        responses = []
        while (response := await self.next()) is not None:
            responses.append(response)
        return responses

    async def close(self):
        await stop_task(self.task)


class Node:
    """One engine, and one gateway's link to it."""

    def __init__(self, redis_settings, clock, **settings):
        self.clock = clock
        self.settings = EngineSettings(
            **{
                **redis_settings.model_dump(),
                "grpc_port": free_port(),
                "service_token": "t" * 32,
                "signing_key": signing_key(b"k"),
                "sandbox": True,
                "search_bot_seconds": 0.02,
                **settings,
            }
        )
        self.address = f"{LOOPBACK}:{self.settings.grpc_port}"
        self._exits = contextlib.AsyncExitStack()

    async def __aenter__(self):
        process = Process("engine", self.settings, self._exits)
        self.engine = await start(process, self.settings, self.clock)
        self.engines = await process.enter(EngineRouter([self.address], self.settings))
        self._peer = ServiceClient(
            await process.enter(Replicas([self.address], "engine")), self.settings
        )
        await linked(self.engines)
        return self

    async def __aexit__(self, *_):
        await self.stop()

    async def stop(self):
        await self._exits.aclose()

    async def tick(self):
        """One pulse, and one look at the games that are due, to its end."""
        await self.engine.outages.pulse()
        await self.engine.due_games.step()
        await wait_until(lambda: not len(self.engine.due_games.visits), "the visits to end")

    async def ask(self, request, caller=""):
        method = method_for(request)
        via = self._peer if ".internal." in method.path else self.engines
        return await via.ask(request, method.response_type, _caller(caller))

    def stream(self, request, caller="", engines=None):
        stream = Stream(engines or self.engines, request, _caller(caller))
        self._exits.push_async_callback(stream.close)
        return stream

    def watch(self, game_id, caller="", **options):
        return self.stream(game_pb2.WatchGameRequest(game_id=game_id, **options), caller)

    async def watch_from_now(self, game_id):
        """A spectator's stream that is wholly set up, with nothing left to read."""
        version = (await self.view(game_id)).version
        stream = self.watch(game_id, after_version=version, include_presence=True)
        while not (await stream.next()).HasField("presence"):
            pass
        return stream

    async def create(self, *occupants, game_id=None, **fields):
        """Occupants are player ids and bot levels."""
        seated = [
            Occupant(player_id=one) if isinstance(one, str) else Occupant(bot_level=one)
            for one in occupants or (ANN, BOB)
        ]
        game_id = game_id or new_id()
        await self.ask(engine_pb2.CreateGameRequest(game_id=game_id, occupants=seated, **fields))
        return game_id

    async def join(self, game_id, player, entropy=None, **fields):
        entropy = player.encode() if entropy is None else entropy
        request = game_pb2.JoinGameRequest(game_id=game_id, entropy=entropy, **fields)
        return await self.ask(request, player)

    async def deal(self, *occupants, **fields):
        game_id = await self.create(*occupants, **fields)
        for one in occupants or (ANN, BOB):
            if isinstance(one, str):
                await self.join(game_id, one)
        return game_id

    async def view(self, game_id, caller="", **fields):
        return (await self.ask(game_pb2.GetGameRequest(game_id=game_id, **fields), caller)).game

    async def entries(self, game_id, caller=ADMIN, **fields):
        request = game_pb2.ListEntriesRequest(game_id=game_id, page_size=1000, **fields)
        return list((await self.ask(request, caller)).entries)

    async def turn(self, game_id):
        """The player to act and their view, once no bot is; or None and the finished game."""

        async def settled():
            game = await self.view(game_id, ADMIN)
            if game.HasField("result"):
                return None, game
            player = game.seats[game.board.turn.seat_to_act].player_id
            mine = await self.view(game_id, player or ADMIN)
            return (player, mine) if mine.legal_actions else None

        return await wait_until(settled, "a player's turn")

    async def submit(self, game, player, request_id=None, **choice):
        request = game_pb2.SubmitActionRequest(
            game_id=game.id,
            expected_version=game.version,
            request_id=new_id() if request_id is None else request_id,
            **(choice or {"action_index": 0}),
        )
        return await self.ask(request, player)

    async def play(self, game_id, moves=10_000):
        """Makes seeded random moves, and returns the last mover's view."""
        chance, game = random.Random(0), None
        for _ in range(moves):
            if not (game and game.legal_actions):
                player, game = await self.turn(game_id)
            if player is None:
                break
            game = (await self.submit(game, player, action=chance.choice(game.legal_actions))).game
        return game

    async def resign(self, game_id, player):
        return (await self.ask(game_pb2.ResignGameRequest(game_id=game_id), player)).game

    async def rule(self, game_id, **ruling):
        return await self.ask(engine_pb2.RuleOnGameRequest(game_id=game_id, **ruling))

    async def export(self, game_id, caller=""):
        chunks = await self.stream(game_pb2.ExportGameRequest(game_id=game_id), caller).rest()
        return "".join(chunk.lines for chunk in chunks).encode()


def _caller(caller):
    return Caller(player_id=caller) if isinstance(caller, str) else caller
