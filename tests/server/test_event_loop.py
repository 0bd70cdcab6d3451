import subprocess
import sys

import pytest

# In a process of its own, since gRPC stays bound to every loop that has used it.
BURST = """
import asyncio, os, grpc
from brewhouse_server import event_loop

wakings, wake = [], event_loop._wake_grpc_once
event_loop._wake_grpc_once = lambda *given: wakings.append(wake(*given))

async def echo(request, _context):
    return request

async def main():
    server = grpc.aio.server()
    handlers = {"Echo": grpc.unary_unary_rpc_method_handler(echo)}
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler("Test", handlers)])
    port = server.add_insecure_port("127.0.0.1:0")
    await server.start()
    async with grpc.aio.insecure_channel(f"127.0.0.1:{port}") as channel:
        requests = [b"%d" % number for number in range(300)]
        assert await asyncio.gather(*map(channel.unary_unary("/Test/Echo"), requests)) == requests
    await server.stop(0)

event_loop.run(main())
print(len(wakings))
"""


def run(program):
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, timeout=120)
    assert done.returncode == 0, done.stderr.decode()
    return int(done.stdout)


def test_grpcs_reader_is_recognised_and_a_burst_of_calls_loses_no_event():
    assert run(BURST) > 0


@pytest.mark.skipif(sys.platform != "linux", reason="the policy is Linux's")
def test_a_scheduling_policy_that_the_operator_chose_stays():
    program = """
import os
from brewhouse_server import event_loop
os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))
event_loop.wait_for_a_core_when_woken()
print(os.sched_getscheduler(0) - os.SCHED_IDLE)
"""
    assert run(program) == 0
