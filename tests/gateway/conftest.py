import asyncio
import contextlib
import io
import os
import sys
from types import SimpleNamespace
from unittest import mock

import pytest

from brewhouse_cli.main import main
from tests.gateway.stage import Cast, Clock, ExtraGateway
from tests.gateway.wire import Wire


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
async def cast(stack):
    async with Cast(stack) as cast:
        yield cast


@pytest.fixture
async def wire(stack):
    async with Wire(stack.gateways[0]) as wire:
        yield wire


@pytest.fixture
async def extra_gateway(stack):
    """`await extra_gateway(setting=value)` starts another replica, which has a `wire`."""
    async with contextlib.AsyncExitStack() as exits:

        async def start(**settings):
            gateway = await exits.enter_async_context(ExtraGateway(stack, **settings).running())
            gateway.wire = await exits.enter_async_context(Wire(gateway))
            return gateway

        yield start


@pytest.fixture
def brewhouse(stack, monkeypatch, tmp_path):
    """`await brewhouse("login")` runs the command line against the stack, with an empty home."""
    monkeypatch.setenv("BREWHOUSE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("BREWHOUSE_SERVER", stack.http_url)
    return lambda *arguments: asyncio.to_thread(_run_command, arguments)


def _run_command(arguments):
    output = io.StringIO()
    with (
        mock.patch.object(sys, "argv", ["brewhouse", *map(str, arguments)]),
        mock.patch.dict(os.environ),
        contextlib.redirect_stdout(output),
        contextlib.redirect_stderr(output),
        pytest.raises(SystemExit) as exited,
    ):
        main()
    return SimpleNamespace(status=exited.value.code or 0, output=output.getvalue())
