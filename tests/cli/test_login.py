"""Nothing that `brewhouse login` does discards the only key to an account."""

import dataclasses
import re

import pytest

from brewhouse.client import Credential
from brewhouse_cli.connection import credential_file
from tests.gateway.conftest import brewhouse  # noqa: F401
from tests.tournament.event import Event


@pytest.fixture
def login(brewhouse):  # noqa: F811
    async def output_of(*arguments, status=0):
        ran = await brewhouse("login", *arguments)
        assert ran.status == status, ran.output
        return ran.output

    return output_of


def id_in(output):
    return re.search(r"[a-z2-7]{24}", output)[0]


async def test_a_new_sign_in_keeps_the_old_one_privately(login, tmp_path):
    ada = id_in(await login("--name", "Ada"))
    bo = id_in(await login("--new", "--name", "Bo"))
    assert await login("--list") == f"Bo ({bo}), in use\nAda ({ada})\n"
    assert "as Ada" in await login("--switch", ada)
    assert "as Ada" in await login()
    assert "No sign-in" in await login("--switch", "nobody", status=1)
    assert {file.stat().st_mode & 0o077 for file in (tmp_path / "home").rglob("*.json")} == {0}


async def test_each_server_that_has_had_an_address_gets_its_own_guest_back(login, stack):
    """Two folders served in turn. Here, the saved sign-in is what takes turns."""
    file, elsewhere = credential_file(stack.http_url), Credential("a", "bhr1.far.away", "far")
    file.save(elsewhere)
    ada = id_in(await login("--name", "Ada"))
    assert "far, whom this server doesn't know" in await login("--list")

    file.save(elsewhere)
    assert "Not signed in" in await login("--sign-out")
    assert id_in(await login()) == ada
    assert file.latest(elsewhere) == elsewhere


async def test_an_entry_code_and_switching_back_lose_neither_sign_in(login, stack):
    ada = id_in(await login("--name", "Ada"))
    async with Event(stack) as event:
        await event.create(rounds=1)
        roster = await event.calls.import_roster(tournament_id=event.id, rows=[{"name": "Cy"}])
    cy = id_in(await login("--new", "--entry-code", roster.codes[0].code))
    assert "as Ada" in await login("--switch", ada)
    assert "as Cy" in await login("--switch", cy)


async def test_signing_out_of_a_guests_only_device_is_refused(login):
    ada = id_in(await login())
    assert "only key" in await login("--sign-out", status=1)
    assert id_in(await login()) == ada
    await login("--sign-out", "--abandon")
    assert "No sign-in is kept" in await login("--list")


async def test_a_program_that_outlasts_a_switch_keeps_its_sign_in_fresh(login, stack):
    ada, file = id_in(await login()), credential_file(stack.http_url)
    expired = dataclasses.replace(file.load(), access_token="expired")
    async with stack.client(credential=expired, credential_file=file) as running:
        bo = id_in(await login("--new"))
        await running.player.get_account()
    assert [each.player_id for each in file.kept()] == [bo, ada]
    assert file.kept()[1] == running.credential
