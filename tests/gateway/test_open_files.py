"""A gateway that has more callers than it may have files."""

import asyncio
import resource
import socket
import sys
from contextlib import ExitStack

import pytest

from tests.support.certificates import self_signed
from tests.support.stacks import metric
from tests.support.waiting import wait_until

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")]

SOFT, HARD = 128, 256


async def is_refused(port):
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    try:
        return await asyncio.wait_for(reader.read(), 1) == b""
    except TimeoutError:
        return False
    except ConnectionResetError:
        return True
    finally:
        writer.close()


@pytest.mark.parametrize("tls", [False, True])
async def test_at_its_limit_the_gateway_refuses_and_serves_those_it_has(start_stack, tmp_path, tls):
    certificate, key = self_signed(tmp_path)
    files = {"BREWHOUSE_TLS_CERT_FILE": str(certificate), "BREWHOUSE_TLS_KEY_FILE": str(key)}
    stack = start_stack(settings=files if tls else {})
    gateway, trust = stack.gateways[0], {"root_certificates": certificate.read_bytes()}
    gateway.command[:0] = ["prlimit", f"--nofile={SOFT}:{HARD}"]
    await stack.restart(gateway)
    pid = gateway.pid
    assert resource.prlimit(pid, resource.RLIMIT_NOFILE) == (HARD, HARD)

    async with stack.client(**trust) as ada, stack.client(grpc=True, **trust) as bo:
        for client in (ada, bo):
            await client.sign_in_as_guest("Early")
        with ExitStack() as crowd:
            for port in (gateway.http_port, gateway.grpc_port):
                for _ in range(HARD):
                    crowd.enter_context(socket.create_connection(("127.0.0.1", port)))
                await wait_until(lambda port=port: is_refused(port))
            assert metric(gateway, "brewhouse_refused_connections_total") > 0
            # New connections to Redis and the engine need files too.
            stack.redis.kill()
            stack.redis.start()
            await stack.restart(stack.engines[0])
            await bo.matchmaking.create_ticket(player_counts=[2])

    for grpc in (False, True):
        async with stack.client(grpc=grpc, **trust) as late:
            await late.sign_in_as_guest("Late")
    assert gateway.pid == pid
