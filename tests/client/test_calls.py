import asyncio
import stat

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as LoopbackServer
from grpc import StatusCode

from brewhouse.client import CallError, Client, Credential, CredentialFile
from brewhouse.client.caller import Caller
from brewhouse.client.client import server_url
from brewhouse.errors import BrewhouseError
from brewhouse.v1.game_setup_pb2 import BOT_LEVEL_RANDOM
from brewhouse.v1.table_pb2 import CreateBotGameRequest
from tests.support.certificates import self_signed
from tests.support.proxy import Proxy
from tests.support.stacks import metric

either_protocol = pytest.mark.parametrize("grpc", [False, True], ids=["http", "grpc"])


@either_protocol
async def test_a_refusal_has_a_code_a_reason_and_a_sentence(new_guest, grpc):
    ada = await new_guest(grpc=grpc)
    for call in (ada.game.get_game(game_id="none"), anext(ada.game.watch_game(game_id="none"))):
        with pytest.raises(CallError, match=r"game.*\.$") as refusal:
            await call
        assert (refusal.value.code, refusal.value.reason) == (
            StatusCode.NOT_FOUND,
            "GAME_NOT_FOUND",
        )


async def test_a_call_whose_reply_is_lost_takes_effect_once(stack):
    with Proxy(int(stack.http_url.rpartition(":")[2])) as proxy:
        async with Client(proxy.address) as ada:
            await ada.sign_in_as_guest()
            request = CreateBotGameRequest(opponents=[BOT_LEVEL_RANDOM])
            proxy.drop_reply(to=b"CreateBotGame")
            made = [(await ada.table.create_bot_game.send(request)).game_id for _ in range(2)]
            listed = (await ada.game.list_my_games()).games
    assert proxy.dropped_replies == 1
    assert made[0] != made[1]
    assert sorted(game.id for game in listed) == sorted(made)


@either_protocol
async def test_it_gives_up_on_a_server_that_stays_away(stack, grpc):
    with Proxy(int(stack.http_url.rpartition(":")[2])) as proxy:
        proxy.refuse()
        address = proxy.address if grpc else None
        async with Client(proxy.address, grpc_address=address, retry_seconds=0.2) as client:
            with pytest.raises(CallError, match="No answer from") as failure:
                await client.game.list_keys()
    assert failure.value.code is StatusCode.UNAVAILABLE


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
async def test_a_proxy_in_the_environment_is_not_used(stack, monkeypatch, host):
    port = int(stack.http_url.rpartition(":")[2])
    with Proxy(port) as proxy:
        proxy.refuse()
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{proxy.port}")
        monkeypatch.setenv("no_proxy", "")
        async with Client(f"{host}:{port}", retry_seconds=0) as client:
            assert (await client.game.list_keys()).keys


async def test_a_slow_call_times_out_and_a_cancelled_one_is_cancelled():
    asked, done = asyncio.Event(), asyncio.Event()

    async def answer(_):
        asked.set()
        await done.wait()
        return web.Response()

    app = web.Application()
    app.router.add_post("/{path:.*}", answer)
    async with LoopbackServer(app) as server:
        address = f"127.0.0.1:{server.port}"
        async with Client(address) as client:
            call = asyncio.ensure_future(client.game.list_keys())
            await asked.wait()
            call.cancel()
            with pytest.raises(asyncio.CancelledError):
                await call
        async with Client(address, timeout_seconds=0.05, retry_seconds=0) as client:
            with pytest.raises(CallError, match="took too long"):
                await client.game.list_keys()
        done.set()


@pytest.mark.parametrize("body", ["<html>", "[]", '{"code": 7}', '{"code": "no_such_code"}'])
async def test_a_server_of_another_kind_is_named_as_such(body):
    async def answer(_):
        return web.Response(status=404, text=body)

    app = web.Application()
    app.router.add_post("/{path:.*}", answer)
    async with LoopbackServer(app) as server, Client(f"127.0.0.1:{server.port}") as client:
        with pytest.raises(CallError, match="as a Brewhouse gateway does"):
            await client.game.list_keys()


@either_protocol
async def test_calls_that_are_refused_together_share_one_refresh(stack, new_guest, grpc):
    ada = await new_guest()
    stale = Credential("stale", ada.credential.refresh_token, ada.player_id)
    refreshes = {"method": "/brewhouse.v1.PlayerService/RefreshToken"}
    before = metric(stack.gateways[0], "brewhouse_calls_total", **refreshes)
    async with stack.client(grpc=grpc, credential=stale) as client:
        replies = await asyncio.gather(*(client.player.get_account() for _ in range(5)))
    assert {reply.account.player.id for reply in replies} == {ada.player_id}
    assert metric(stack.gateways[0], "brewhouse_calls_total", **refreshes) == before + 1


async def test_a_device_that_was_signed_out_is_told_so_and_can_sign_in_again(new_guest):
    ada = await new_guest()
    first = ada.player_id
    await ada.player.sign_out()
    with pytest.raises(CallError) as refusal:
        await ada.player.get_account()
    assert refusal.value.code is StatusCode.UNAUTHENTICATED
    assert (await ada.sign_in_as_guest()).id == ada.player_id != first


async def test_a_process_that_slept_through_refreshes_uses_the_newest_saved_token(stack, tmp_path):
    file = CredentialFile(tmp_path / "deep" / "credential.json")
    async with stack.client(credential_file=file) as first:
        await first.sign_in_as_guest()
    oldest = file.load()
    for _ in range(4):
        stale = Credential("stale", oldest.refresh_token, oldest.player_id)
        async with stack.client(credential=stale, credential_file=file) as sleeper:
            assert (await sleeper.player.get_account()).account.player.id == oldest.player_id
            assert file.load() == sleeper.credential
    assert stat.S_IMODE(file.path.stat().st_mode) == 0o600
    assert oldest.access_token not in repr(oldest)


@pytest.mark.parametrize("content", [b"", b"[]", b"\xff", b'{"version": 1}', b'{"version": 2}'])
def test_a_damaged_credential_file_gets_a_sentence(tmp_path, content):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(BrewhouseError, match="Move it away"):
        CredentialFile(tmp_path / "file").load()


def test_the_first_format_of_credential_file_still_opens(tmp_path):
    saved = '{"version": 1, "access_token": "a", "refresh_token": "r", "player_id": "p"}'
    (tmp_path / "file").write_text(saved)
    assert CredentialFile(tmp_path / "file").load() == Credential("a", "r", "p")


@pytest.mark.parametrize("text", ["localhost:80", "http://localhost:80/", " HTTP://LocalHost:80\n"])
def test_a_server_has_one_spelling(text):
    assert server_url(text) == "http://localhost:80"


@pytest.mark.parametrize("text", ["", "ftp://a", "a:b", "a:0", "a:99999", "http://[", "u@a", "a b"])
def test_what_is_no_address_is_refused(text):
    with pytest.raises(BrewhouseError, match="isn't a server's address"):
        server_url(text)


async def test_waiting_ends_with_an_error_when_the_ticket_does(new_guest):
    ada = await new_guest()
    ticket = (await ada.matchmaking.create_ticket(player_counts=[4])).ticket
    await ada.matchmaking.cancel_ticket(ticket_id=ticket.id)
    with pytest.raises(CallError, match="cancelled"):
        await ada.wait_for_match(ticket)


@pytest.mark.slow
async def test_tls_works_over_both_protocols_with_a_private_authority(start_stack, tmp_path):
    certificate, key = self_signed(tmp_path)
    files = {"BREWHOUSE_TLS_CERT_FILE": str(certificate), "BREWHOUSE_TLS_KEY_FILE": str(key)}
    stack = start_stack(settings=files)
    server = stack.http_url.replace("http://", "https://")
    for address in (None, stack.grpc_address):
        trust = certificate.read_bytes()
        async with Client(server, grpc_address=address, root_certificates=trust) as client:
            assert (await client.sign_in_as_guest("Ada")).display_name == "Ada"
    async with Client(server) as client:
        with pytest.raises(CallError, match="isn't trusted"):
            await client.sign_in_as_guest()


async def test_a_refusal_with_a_delay_is_waited_out_if_there_is_time():
    class Limited:
        calls = 0

        async def unary(self, *_):
            self.calls += 1
            if self.calls < 3:
                raise CallError(StatusCode.RESOURCE_EXHAUSTED, "Wait.", retry_after_seconds=0.01)
            return b"reply"

    assert await Caller(Limited(), None, None, retry_seconds=60).unary("/", b"") == b"reply"
    with pytest.raises(CallError, match="Wait"):
        await Caller(Limited(), None, None, retry_seconds=0).unary("/", b"")
