"""Gateways and players for tests to act with."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager

from brewhouse.client import Client
from brewhouse.v1.player_pb2 import ROLE_PLAYER
from brewhouse_cli.stack.ports import free_port
from brewhouse_gateway.admin.roles import Roles
from brewhouse_gateway.main import start
from brewhouse_gateway.players.accounts import Accounts
from brewhouse_gateway.settings import GatewaySettings
from brewhouse_server.process import Process
from brewhouse_server.store import Store
from tests.support.waiting import wait_until


class Clock:
    def __init__(self):
        self.now_ms = 1_800_000_000_000

    def __call__(self):
        return self.now_ms


class ExtraGateway:
    """One more replica for a stack, with settings of its own. It runs in the test's process."""

    def __init__(self, stack, **changes):
        shared = {**stack.settings, **stack.gateways[0].environment}
        known = {name.removeprefix("BREWHOUSE_").lower(): value for name, value in shared.items()}
        fields = {name: known[name] for name in known.keys() & GatewaySettings.model_fields}
        ports = {name: free_port() for name in ("grpc_port", "http_port", "ops_port")}
        self.settings = GatewaySettings(**fields | ports | {"drain_seconds": 1} | changes)
        scheme = "https" if self.settings.tls_cert_file else "http"
        self.http_url = f"{scheme}://127.0.0.1:{self.settings.http_port}"
        self.grpc_address = f"127.0.0.1:{self.settings.grpc_port}"
        self.stop = asyncio.Event()

    @asynccontextmanager
    async def running(self):
        exits = AsyncExitStack()
        process = Process("gateway", self.settings, exits)

        async def live():
            async with exits:
                await process.run(lambda: start(process, self.settings), self.stop)

        async def settled():
            return living.done() or not await process.problems()

        living = asyncio.create_task(live())
        try:
            await wait_until(settled, "the gateway to start")
            yield self
        finally:
            self.stop.set()
            await living


class Cast:
    """Makes players on a stack. Their clients never retry, so a refusal shows."""

    def __init__(self, stack):
        self.stack = stack
        self._exits = AsyncExitStack()

    async def __aenter__(self):
        self.store = await self._exits.enter_async_context(Store(self.stack.redis_settings))
        return self

    async def __aexit__(self, *_):
        await self._exits.aclose()

    def client(self, gateway=None, credential=None, **options):
        url = (gateway or self.stack.gateways[0]).http_url
        client = Client(url, credential=credential, retry_seconds=0, **options)
        self._exits.push_async_callback(client.close)
        return client

    async def player(self, name="Ada", role=ROLE_PLAYER, gateway=None, app_id=""):
        client = self.client(gateway)
        await client.sign_in_as_guest(name, app_id=app_id)
        if role != ROLE_PLAYER:
            await Roles(self.store, Accounts(self.store)).give(client.player_id, role)
        return client

    async def everything_stored(self, pattern="*"):
        """Every key's name and the text in it, as one run of bytes."""
        readers = {
            b"string": ("GET",),
            b"hash": ("HGETALL",),
            b"list": ("LRANGE", 0, -1),
            b"set": ("SMEMBERS",),
            b"zset": ("ZRANGE", 0, -1),
            b"stream": ("XRANGE", "-", "+"),
            b"none": ("EXISTS",),
        }

        async def read(key):
            command, *rest = readers[await self.store.call("TYPE", key)]
            return key + repr(await self.store.call(command, key, *rest)).encode()

        keys = [key async for key in self.store.scan(pattern)]
        return b"".join(await asyncio.gather(*map(read, keys)))


def token(client):
    return client.credential.access_token


async def private_game(client):
    """The id of a game against a bot, which waits for `client` to join."""
    return (await client.game.create_sandbox_game()).game.id
