import asyncio
import json
from pathlib import Path

import pytest

from brewhouse.client import Client
from brewhouse.ids import new_id
from brewhouse_cli.connection import connect
from brewhouse_cli.tournament.demo import make_admin


@pytest.fixture
def tournament(brewhouse, stack, monkeypatch, tmp_path):
    """Runs `brewhouse tournament` as an organiser of the shared stack."""
    monkeypatch.setenv("BREWHOUSE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("BREWHOUSE_SERVER", stack.http_url)

    async def sign_in():
        async with connect(stack.http_url, fresh=True) as client:
            await make_admin(stack, client)

    asyncio.run(sign_in())
    return lambda *arguments: brewhouse("tournament", *arguments)


class Event:
    """Runs a command on one tournament. It must succeed, unless it is `refused`."""

    def __init__(self, tournament, tournament_id):
        self.id, self._tournament = tournament_id, tournament

    def __call__(self, command, *arguments):
        ran = self._tournament(command, self.id, *arguments)
        assert ran.status == 0, ran.err
        return ran.out + ran.err

    def refused(self, command, *arguments):
        ran = self._tournament(command, self.id, *arguments)
        assert (ran.status, ran.out) == (1, "")
        return ran.err

    def rule(self, command, *arguments):
        return self(command, *arguments, "--reason", "A test")

    def json(self, command="standings", *arguments):
        return json.loads(self._tournament(command, self.id, *arguments, "--json").out)

    def seats(self, command="pairings"):
        return [[seat["name"] for seat in table["seats"]] for table in self.json(command)["tables"]]


@pytest.fixture
def create(tournament):
    def create(options="", players=""):
        ran = tournament("create", "Open", *options.split())
        assert ran.status == 0, ran.err
        event = Event(tournament, ran.out.strip())
        if players:
            rows = (f"{name},{2000 - at}" for at, name in enumerate(players.split()))
            Path("players.csv").write_text("\n".join(["Name,Rating", *rows]))
            event("import", "players.csv")
        return event

    return create


@pytest.fixture
def member(stack):
    """Makes an account, and gives its id, its handle and its access token."""

    async def make(name):
        async with Client(stack.http_url) as client:
            reply = await client.player.create_guest(display_name=name)
            client.adopt(reply)
            await client.player.set_handle(handle=(handle := new_id()[:16]))
            return reply.player.id, handle, reply.access_token

    return lambda name: asyncio.run(make(name))
