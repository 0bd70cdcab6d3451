from types import SimpleNamespace

from brewhouse.record import download_record
from brewhouse.v1.game_pb2 import ExportGameResponse
from tests.game.games import GAME_ID, short_game


async def test_a_stream_that_starts_again_leaves_no_line_doubled():
    lines = short_game().record().decode().splitlines(keepends=True)

    async def export_game(game_id):
        for line in lines[:3] + lines:
            yield ExportGameResponse(lines=line)

    client = SimpleNamespace(game=SimpleNamespace(export_game=export_game))
    assert await download_record(client, GAME_ID) == short_game().record()
