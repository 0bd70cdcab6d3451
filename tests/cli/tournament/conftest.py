import asyncio

import pytest

from brewhouse_cli.connection import connect
from brewhouse_cli.tournament.demo import make_admin
from tests.cli.audit.conftest import brewhouse  # noqa: F401


@pytest.fixture
def tournament(brewhouse, stack, monkeypatch, tmp_path):  # noqa: F811
    """Runs `brewhouse tournament` as an organiser of the shared stack."""
    monkeypatch.setenv("BREWHOUSE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("BREWHOUSE_SERVER", stack.http_url)

    async def sign_in():
        async with connect(stack.http_url, fresh=True) as client:
            await make_admin(stack, client)

    asyncio.run(sign_in())
    return lambda *arguments: brewhouse("tournament", *arguments)
