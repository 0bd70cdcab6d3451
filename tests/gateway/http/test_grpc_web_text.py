import base64
import struct

import pytest

from brewhouse.v1.game_pb2 import WatchGameRequest, WatchGameResponse
from brewhouse.v1.player_pb2 import CreateGuestRequest, CreateGuestResponse
from tests.gateway.stage import private_game, token
from tests.gateway.wire import METHODS, envelope

CREATE_GUEST = METHODS["PlayerService/CreateGuest"].path
TEXT = {"content-type": "application/grpc-web-text", "accept": "application/grpc-web-text"}


def as_text(request):
    return base64.b64encode(envelope(request.SerializeToString()))


async def next_frame(reply):
    """Reads four characters at a time, as the browser client does."""
    data = b""
    while len(data) < 5 or len(data) < 5 + struct.unpack_from(">I", data, 1)[0]:
        data += base64.b64decode(await reply.content.readexactly(4))
    return data[0], data[5:]


async def test_a_call_is_answered_in_base64(wire):
    body = as_text(CreateGuestRequest(display_name="Zoë"))
    async with wire.http.post(CREATE_GUEST, data=body, headers=TEXT) as reply:
        assert reply.content_type == "application/grpc-web-text+proto"
        (_, message), (flags, trailers) = await next_frame(reply), await next_frame(reply)
    assert CreateGuestResponse.FromString(message).player.display_name == "Zoë"
    assert (flags, b"grpc-status: 0\r\n" in trailers) == (0x80, True)


async def test_a_stream_sends_each_message_whole_without_waiting_for_the_next(cast, wire):
    player = await cast.player()
    game_id = await private_game(player)
    path, body = METHODS["GameService/WatchGame"].path, as_text(WatchGameRequest(game_id=game_id))
    headers = TEXT | {"authorization": f"Bearer {token(player)}"}
    async with wire.http.post(path, data=body, headers=headers) as reply:
        while not (update := WatchGameResponse.FromString((await next_frame(reply))[1])).game.id:
            pass
    assert update.game.id == game_id


@pytest.mark.parametrize("body", [b"", b"AAAAAAA", b"AAAA!AAA", b"====", b"\xff" * 8])
async def test_a_body_that_is_not_a_message_in_base64_is_the_clients_fault(wire, body):
    async with wire.http.post(CREATE_GUEST, data=body, headers=TEXT) as reply:
        assert b"grpc-status: 3\r\n" in (await next_frame(reply))[1]


async def test_a_body_may_be_padded_midway_and_cut_anywhere(wire):
    data = envelope(CreateGuestRequest(display_name="Ada").SerializeToString())
    text = b"".join(map(base64.b64encode, (data[:1], data[1:3], data[3:]))) + b"\r\n"

    async def byte_by_byte():
        for byte in text:
            yield bytes([byte])

    async with wire.http.post(CREATE_GUEST, data=byte_by_byte(), headers=TEXT) as reply:
        _, message = await next_frame(reply)
    assert CreateGuestResponse.FromString(message).player.display_name == "Ada"
