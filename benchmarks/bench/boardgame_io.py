"""boardgame.io, with its load. The JavaScript is in peer/."""

import asyncio
import json
import os
import tempfile
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path

from benchmarks.bench.postgres import postgres
from benchmarks.bench.runs import GAMES_AT_ONCE, MOVES_IN_A_GAME, Contender
from brewhouse.errors import BrewhouseError
from brewhouse_cli.load.tally import Summary
from brewhouse_cli.stack.child import Child
from brewhouse_cli.stack.ports import LOOPBACK, free_port

_FOLDER = Path(__file__).with_name("peer")
_PATIENCE_SECONDS = 300


class ServiceClient(Contender):
    def __init__(self, servers: Sequence[Child], load: asyncio.subprocess.Process) -> None:
        super().__init__(servers)
        assert load.stdin
        assert load.stdout
        self._orders, self._answers = load.stdin, load.stdout

    async def play(self, rate: float, seconds: float) -> Summary:
        self._orders.write(f"{rate} {seconds}\n".encode())
        return Summary(**json.loads(await self.answer(seconds)))

    async def answer(self, seconds: float = 0) -> bytes:
        line = await asyncio.wait_for(self._answers.readline(), seconds + _PATIENCE_SECONDS)
        if not line:
            raise BrewhouseError(f"The peer's load ended. Its server said: {self.servers[0].log()}")
        return line


@asynccontextmanager
async def boardgame_io(*, on_postgres: bool) -> AsyncIterator[ServiceClient]:
    async with AsyncExitStack() as exits:
        folder = Path(exits.enter_context(tempfile.TemporaryDirectory(prefix="brewhouse-peer-")))
        port, databases = free_port(), []
        command = ["node", str(_FOLDER / "server.js"), str(port)]
        if on_postgres:
            database, url = exits.enter_context(postgres())
            databases.append(database)
            command.append(url)
        # Without this the peer checks every state, and uses over twice the CPU.
        environment = os.environ | {"NODE_ENV": "production"}
        server = Child("node", command, folder / "server.log", environment)
        exits.callback(server.kill)
        server.start()
        await _wait_for_port(server, port)

        load = await asyncio.create_subprocess_exec(
            *map(str, ("node", _FOLDER / "load.js", port, GAMES_AT_ONCE, MOVES_IN_A_GAME)),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
        )
        exits.push_async_callback(_end, load)
        peer = ServiceClient([server, *databases], load)
        await peer.answer()
        yield peer


async def _wait_for_port(server: Child, port: int) -> None:
    async with asyncio.timeout(_PATIENCE_SECONDS):
        while server.running:
            with suppress(OSError):
                _, writer = await asyncio.open_connection(LOOPBACK, port)
                return writer.close()
            await asyncio.sleep(0.1)
    raise BrewhouseError(f"boardgame.io did not start: {server.log()}")


async def _end(load: asyncio.subprocess.Process) -> None:
    with suppress(ProcessLookupError):
        load.kill()
    await load.wait()
