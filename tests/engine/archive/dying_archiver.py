"""Runs the archiver on the BREWHOUSE_* settings, and kills itself at the step that is named."""

import asyncio
import os
import signal
import sys

from brewhouse_engine.archive.archiver import Archiver
from brewhouse_engine.settings import EngineSettings
from brewhouse_engine.wiring import Engine
from brewhouse_server.settings import load_settings
from brewhouse_server.store import Store

STEPS = ("leased", "half written", "written", "read back", "deleted")


def die_after(owner, name, when=lambda _outcome: True):
    original = getattr(owner, name)

    async def dying(*arguments):
        if when(outcome := await original(*arguments)):
            os.kill(os.getpid(), signal.SIGKILL)
        return outcome

    setattr(owner, name, dying)


async def main(step, now_ms):
    settings = load_settings(EngineSettings)
    async with Store(settings) as store:
        engine = Engine(settings, store, {}, lambda: now_ms)
        shelf, write = engine.shelf, engine.shelf.write
        if step == "half written":
            shelf.write = lambda game_id, data: write(game_id, data[: len(data) // 2])
        die_after(
            *{
                "leased": (engine.logs, "lease_finished", bool),
                "half written": (shelf, "write"),
                "written": (shelf, "write"),
                "read back": (shelf, "read", bool),
                "deleted": (engine.logs, "retire"),
            }[step]
        )
        await Archiver(engine, shelf).step()


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1], int(sys.argv[2])))
