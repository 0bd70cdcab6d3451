"""Runs the archiver on the BREWHOUSE_* settings, and kills itself at the step that is named."""

import asyncio
import os
import signal
import sys

from brewhouse_engine.settings import EngineSettings
from brewhouse_engine.wiring import wire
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
        archiver = wire(settings, store, {}, lambda: now_ms).archiver
        files, write = archiver.archive, archiver.archive.write
        if step == "half written":
            files.write = lambda game_id, data: write(game_id, data[: len(data) // 2])
        die_after(
            *{
                "leased": (archiver.logs, "lease_finished", bool),
                "half written": (files, "write"),
                "written": (files, "write"),
                "read back": (files, "read", bool),
                "deleted": (archiver.logs, "retire"),
            }[step]
        )
        await archiver.step()


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1], int(sys.argv[2])))
