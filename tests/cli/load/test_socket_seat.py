import asyncio

from aiohttp import WSMsgType, web
from aiohttp.test_utils import RawTestServer

from brewhouse.v1.socket_pb2 import SocketRequest, SocketResponse
from brewhouse_cli.load.seat import Target
from brewhouse_cli.load.socket_seat import SocketSeat


async def test_a_seat_that_waits_for_its_turn_answers_pings():
    signed_in, answer = asyncio.Event(), asyncio.Future()

    async def serve(request):
        socket = web.WebSocketResponse(autoping=False)
        await socket.prepare(request)
        call = SocketRequest.FromString(await socket.receive_bytes())
        await socket.send_bytes(
            SocketResponse(id=call.id, message=b"", end=True).SerializeToString()
        )
        await signed_in.wait()
        await socket.ping()
        answer.set_result((await socket.receive()).type)
        await socket.receive()
        return socket

    async with RawTestServer(serve) as server:
        seat = SocketSeat(Target(f"http://{server.host}:{server.port}", ""))
        await seat.sign_in()
        signed_in.set()
        assert await answer is WSMsgType.PONG
        await seat.close()
