"""An app's backend on loopback, a clock that can jump, and notices to send."""

import asyncio

from aiohttp import web
from standardwebhooks import Webhook

from brewhouse.ids import new_id
from brewhouse.v1.notice_pb2 import Notice
from brewhouse_cli.stack.ports import LOOPBACK, free_port
from brewhouse_server.clock import system_clock


class Clock:
    def __init__(self):
        self.ahead_ms = 0

    def __call__(self):
        return system_clock() + self.ahead_ms


def notice_for(player_id, version=1):
    turn = Notice.YourTurn(game_id="game", version=version)
    return Notice(id=new_id(), player_id=player_id, time_ms=1_800_000_000_000, your_turn=turn)


class Receiver:
    """Keeps each request, and answers as `status` and `headers` say once `answering` is set."""

    def __init__(self, tls=None):
        self._tls = tls
        self.port = free_port()
        self.url = f"{'https' if tls else 'http'}://{LOOPBACK}:{self.port}/hooks"
        self.status = 204
        self.headers = {}
        self.answering = asyncio.Event()
        self.answering.set()
        self.requests = []

    def verified(self, secret):
        """The events so far. It raises unless the reference library accepts every one."""
        return [Webhook(secret).verify(body, headers) for body, headers in self.requests]

    @property
    def ids(self):
        return [headers["webhook-id"] for _, headers in self.requests]

    async def start(self):
        app = web.Application()
        app.router.add_route("*", "/{path:.*}", self._receive)
        self._runner = web.AppRunner(app, shutdown_timeout=0.1)
        await self._runner.setup()
        await web.TCPSite(self._runner, LOOPBACK, self.port, ssl_context=self._tls).start()

    async def stop(self):
        self.answering.set()
        await self._runner.cleanup()

    async def __aenter__(self):
        await self.start()
        return self

    async def __aexit__(self, *_):
        await self.stop()

    async def _receive(self, request):
        self.requests.append((await request.read(), dict(request.headers)))
        await self.answering.wait()
        return web.Response(status=self.status, headers=self.headers)
