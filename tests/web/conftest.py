"""Real Chromium, on the real gateway."""

import asyncio
import os
import shutil
import subprocess
import sys
from contextlib import AsyncExitStack

import pytest

from tests.web.visitor import Visitor, chromium

_AXE = "axe-core@4.14.1"


def _as_long_as_the_event_loop(fixture_name, config):
    """`make test-browser` has one loop for all its tests, so that Chromium starts only once."""
    return config.getini("asyncio_default_fixture_loop_scope")


@pytest.fixture(scope=_as_long_as_the_event_loop)
async def browser():
    async with chromium() as browser:
        yield browser


@pytest.fixture
async def visit(browser, request):
    """`await visit()` gives a Visitor, whose console must be clean when the test ends."""
    visitors = []

    async def arrive(server=None, **options):
        server = server or request.getfixturevalue("stack").http_url
        used = browser
        if "notifications" in options.get("permissions", ()):
            used = await browsers.enter_async_context(chromium(whole=True))
        visitors.append(await Visitor.arrive(used, server, **options))
        browsers.push_async_callback(visitors[-1].page.context.close)
        return visitors[-1]

    async with AsyncExitStack() as browsers:
        yield arrive
        for visitor in visitors:
            assert visitor.errors == []
            assert visitor.hosts == {visitor.server.split("/")[2]}


@pytest.fixture(scope="session")
def axe_source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("axe")
    npm = shutil.which("npm")
    assert npm, "npm is not on PATH. On Debian: apt-get install npm"
    command = [npm, "install", "--prefix", folder, "--ignore-scripts", "--no-audit", _AXE]
    subprocess.run(command, check=True, capture_output=True)
    return (folder / "node_modules/axe-core/axe.min.js").read_text()


@pytest.fixture
def make_admin(stack):
    """`await make_admin(client)`, in the way that the page tells a host to."""

    async def appoint(client):
        command = [sys.executable, "-m", "brewhouse_cli", "admin", "appoint", client.player_id]
        environment = os.environ | stack.settings
        await asyncio.to_thread(subprocess.run, command, check=True, env=environment)
        return client

    return appoint
