"""The files in deploy/server, given to the real systemd, nginx and Caddy."""

import asyncio
import os
import socket
import ssl
import subprocess
import sys
from pathlib import Path

import pytest

from brewhouse.client import Client
from brewhouse_cli.stack.child import Child
from brewhouse_cli.stack.ports import free_port
from brewhouse_cli.stack.secret_files import read_variables
from tests.support.certificates import self_signed
from tests.support.socket_transport import SocketTransport
from tests.support.stacks import InspectableStack
from tests.support.tools import ROOT, tool
from tests.support.waiting import wait_until

pytestmark = pytest.mark.deploy

SERVER = ROOT / "deploy/server"


def adapted(name, changes):
    text = (SERVER / name).read_text()
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, str(new))
    return text


def test_systemd_has_nothing_to_say_about_the_units(tmp_path):
    for name in ("brewhouse.service", "brewhouse-backup.service"):
        here = {"/opt/brewhouse/.venv/bin": Path(sys.executable).parent}
        (tmp_path / name).write_text(adapted(name, here))
    (tmp_path / "brewhouse-backup.timer").write_text(adapted("brewhouse-backup.timer", {}))
    command = [tool("systemd-analyze"), "verify", *tmp_path.iterdir()]
    ran = subprocess.run(command, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    assert "brewhouse" not in ran.stderr


def test_caddy_accepts_its_example_as_it_is(tmp_path):
    command = [tool("caddy"), "validate", "--config", SERVER / "Caddyfile"]
    ran = subprocess.run(command, capture_output=True, text=True, env={"HOME": str(tmp_path)})
    assert ran.returncode == 0, ran.stderr


@pytest.fixture(scope="module")
def behind():
    with InspectableStack(settings=read_variables(SERVER / "settings.env")) as stack:
        gateway = stack.gateways[0]
        yield {":8080": f":{gateway.http_port}", ":50051": f":{gateway.grpc_port}"}


def nginx(folder, port, certificate, key, upstreams):
    certificates = "/etc/letsencrypt/live/play.example.com"
    site = adapted(
        "nginx.conf",
        {
            **upstreams,
            "listen [::]:": "# ",
            "listen 443": f"listen 127.0.0.1:{port}",
            "listen 80": f"listen 127.0.0.1:{free_port()}",
            f"{certificates}/fullchain.pem": certificate,
            f"{certificates}/privkey.pem": key,
        },
    )
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    scratch = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        f"user {folder.owner()} {folder.group()}; daemon off; master_process off; pid nginx.pid;\n"
        f"events {{}} http {{ access_log off; {scratch}\n{site}}}"
    )
    return [tool("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"]


def caddy(folder, port, certificate, key, upstreams):
    opening = f"https://:{port} {{\nbind 127.0.0.1\ntls {certificate} {key}"
    site = adapted("Caddyfile", {**upstreams, "play.example.com {": opening})
    (folder / "Caddyfile").write_text(f"{{\nadmin off\nauto_https off\n}}\n{site}")
    return [tool("caddy"), "run", "--config", folder / "Caddyfile"]


def listens(port):
    with socket.create_connection(("127.0.0.1", port)):
        return True


@pytest.mark.parametrize("configure", [nginx, caddy])
async def test_a_game_is_played_through_the_proxy_over_http_grpc_and_the_socket(
    configure, behind, tmp_path
):
    port, (certificate, key) = free_port(), self_signed(tmp_path)
    command = configure(tmp_path, port, certificate, key, behind)
    home = {"HOME": str(tmp_path), "PATH": os.environ["PATH"]}
    proxy = Child("proxy", command, tmp_path / "proxy.log", home)
    proxy.start()
    try:
        await wait_until(lambda: not proxy.running or listens(port), ignoring=OSError)
        assert proxy.running, proxy.log()
        address = f"127.0.0.1:{port}"
        options = {"root_certificates": certificate.read_bytes(), "retry_seconds": 0}
        async with (
            Client(f"https://{address}", **options) as ada,
            Client(f"https://{address}", grpc_address=address, **options) as bo,
        ):
            for client in (ada, bo):
                await client.sign_in_as_guest("Player")
                ticket = (await client.matchmaking.create_ticket(player_counts=[2])).ticket
            game_id = await bo.wait_for_match(ticket)
            hers, his = await asyncio.gather(ada.play_out(game_id), bo.play_out(game_id))
        trust = ssl.create_default_context(cafile=certificate)
        async with SocketTransport(ada.server, ssl=trust, origin=ada.server) as line:
            assert await line.unary("/brewhouse.v1.GameService/ListKeys", b"", "")
    finally:
        proxy.kill()
    assert hers.result == his.result
    assert hers.version > 50
