import socket

import pytest

from brewhouse.client import Credential
from brewhouse.errors import BrewhouseError
from brewhouse_cli.connection import connect, credential_file
from brewhouse_cli.terminal_game.run import is_signed_in


@pytest.fixture(autouse=True)
def _home(tmp_path, monkeypatch):
    monkeypatch.setenv("BREWHOUSE_HOME", str(tmp_path))


async def test_a_port_where_nothing_listens_fails_at_once():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(BrewhouseError, match="Nothing answers at"):
            async with connect(f"127.0.0.1:{closed.getsockname()[1]}"):
                pass


async def test_a_sign_in_is_kept_for_its_own_server_and_profile(stack):
    with pytest.raises(BrewhouseError, match="brewhouse login"):
        async with connect(stack.http_url, signed_in=True):
            pass
    async with connect(stack.http_url, fresh=True) as first:
        await first.sign_in_as_guest()
    async with connect(f"{stack.http_url}/", signed_in=True) as again:
        assert (await again.player.get_account()).account.player.id == first.player_id
    assert credential_file(stack.http_url, "Bo").load() is None
    assert credential_file("127.0.0.1:1").load() is None


async def test_a_sign_in_that_the_server_has_forgotten_says_how_to_get_another(stack):
    credential_file(stack.http_url).save(Credential("old", "old", "somebody"))
    with pytest.raises(BrewhouseError, match="brewhouse login"):
        async with connect(stack.http_url) as client:
            await client.player.get_account()
    async with connect(stack.http_url) as client:
        assert not await is_signed_in(client)


async def test_a_token_in_the_environment_is_used_instead(stack, new_guest, monkeypatch):
    ada = await new_guest()
    monkeypatch.setenv("BREWHOUSE_TOKEN", f"{ada.credential.access_token}\n")
    async with connect(stack.http_url, signed_in=True) as client:
        assert (await client.player.get_account()).account.player.id == ada.player_id


async def test_an_argument_that_is_not_utf_8_gets_a_sentence(stack):
    with pytest.raises(BrewhouseError, match="can't be written in UTF-8"):
        async with connect(stack.http_url) as client:
            await client.game.get_game(game_id="\udcff")
