import asyncio
import socket
from contextlib import AsyncExitStack

import pytest
from hypothesis import given
from hypothesis import strategies as st
from structlog.testing import capture_logs

from brewhouse.internal.v1.link_pb2 import LineOffer
from brewhouse.methods import method_for
from brewhouse.v1.game_pb2 import ListKeysRequest, ListKeysResponse
from brewhouse_cli.stack.ports import LOOPBACK, free_port
from brewhouse_gateway.backends.engines import EngineRouter
from brewhouse_server.link import GATEWAY_LINK, lines
from brewhouse_server.link.lines import Line, Switchboard, dial
from brewhouse_server.link.server import Links
from brewhouse_server.reasons import ApiError
from brewhouse_server.rpc.calls import Route
from brewhouse_server.rpc.dispatch import Dispatcher
from brewhouse_server.rpc.grpc_server import GrpcServer
from brewhouse_server.settings import Address
from tests.server.link.test_links import SETTINGS
from tests.support.waiting import wait_until

LARGE = "x" * (3 << 20)


@pytest.fixture
async def board(monkeypatch):
    monkeypatch.setattr(lines, "_DIAL_SECONDS", 30)
    async with Switchboard.listening(Address(LOOPBACK, 0)) as listening:
        yield listening


@pytest.fixture
async def router_by():
    async with AsyncExitStack() as exits:

        async def start(switchboard):
            links = Links()
            links.switchboard = switchboard
            answer = ListKeysResponse(current_key_id=LARGE)
            keys = Route(method_for(ListKeysRequest()), lambda call: call.reply(answer))
            dispatcher = Dispatcher([links.route(GATEWAY_LINK, [keys])])
            server = GrpcServer(dispatcher, public=False, max_request_bytes=1000)
            await server.start(address := Address(LOOPBACK, free_port()), None)
            exits.push_async_callback(server.stop, 0)
            return await exits.enter_async_context(EngineRouter([str(address)], SETTINGS))

        yield start


@pytest.fixture
def carried(monkeypatch):
    """Each line that has sent something large."""
    senders, send_now = [], Line.send_now

    def note(line, message):
        if len(message) > len(LARGE):
            senders.append(line)
        send_now(line, message)

    monkeypatch.setattr(Line, "send_now", note)
    return senders


async def answered(router):
    async def asks():
        return (await router.ask(ListKeysRequest(), ListKeysResponse)).current_key_id == LARGE

    await wait_until(asks, "an answer", ignoring=ApiError)


async def test_calls_go_by_the_line_and_by_a_new_one_when_it_drops(board, router_by, carried):
    router = await router_by(board)
    await answered(router)
    (first,) = carried

    first.close()
    await answered(router)

    assert len(set(carried)) == 2


async def test_calls_go_by_grpc_when_the_port_is_out_of_reach(router_by, carried):
    with capture_logs() as logged:
        await answered(await router_by(Switchboard(free_port())))

    assert not carried
    assert any("out of reach" in line["event"] for line in logged)


@pytest.mark.parametrize("sent", [b"\0\0\0\x20" + bytes(32), b"GET / HTTP/1.1\r\n"])
async def test_a_caller_without_a_ticket_is_hung_up_on(board, monkeypatch, sent):
    monkeypatch.setattr(lines, "_TICKET_SECONDS", 3600)
    with board.offer(lambda _: pytest.fail("It was let in.")):
        reader, writer = await asyncio.open_connection(LOOPBACK, board.port)
        writer.write(sent)
        assert await reader.read() == b""
        writer.close()


async def test_a_ticket_is_good_once(board, monkeypatch):
    taken = []
    with board.offer(taken.append) as offer:
        line = await dial(LOOPBACK, offer)
        monkeypatch.setattr(lines, "_DIAL_SECONDS", 0.1)
        with pytest.raises(OSError):  # noqa: PT011
            await dial(LOOPBACK, LineOffer(port=offer.port, ticket=offer.ticket))
    line.close()
    assert len(taken) == 1


@pytest.mark.parametrize(
    ("host", "dialled"), [("::", LOOPBACK), ("::", "::1"), ("localhost", LOOPBACK)]
)
async def test_one_port_takes_lines_wherever_grpc_takes_calls(monkeypatch, host, dialled):
    if host == "::" and not socket.has_dualstack_ipv6():
        pytest.skip("This machine has no IPv6.")
    monkeypatch.setattr(lines, "_DIAL_SECONDS", 30)
    async with Switchboard.listening(Address(host, 0)) as board:
        with board.offer(lambda _: None) as offer:
            (await dial(dialled, offer)).close()


async def test_what_has_been_sent_outlasts_the_closing_of_its_line(board):
    ends, received = [], []
    with board.offer(ends.append) as offer:
        line = await dial(LOOPBACK, offer)
    line.take = received.append

    await ends[0].send(bytes(16 << 20))
    ends[0].close()
    await line.closed.wait()

    assert list(map(len, received)) == [16 << 20]


class Tape(bytearray):
    write = bytearray.extend

    def set_write_buffer_limits(self, high):
        pass

    def is_closing(self):
        return False


@given(st.lists(st.binary(max_size=300)), st.integers(1, 400))
def test_messages_arrive_whole_however_their_bytes_are_cut(messages, piece):
    received, tape = [], Tape()
    line = Line(received.append, largest=300)
    line.connection_made(tape)
    for message in messages:
        line.send_now(message)

    for start in range(0, len(tape), piece):
        line.data_received(bytes(tape[start : start + piece]))

    assert received == messages
