import pytest

from brewhouse.v1 import tournament_pb2 as api
from tests.matchmaking.harness import refused


@pytest.mark.parametrize("encoding", ["cp1250", "iso8859-2"])
async def test_a_roster_is_read_in_the_encoding_that_is_given(hall, encoding):
    await hall.create()
    file = "name\nKučera\nŠťastný\n".encode(encoding)
    reply = await hall.ask(api.ImportRosterRequest, file=file, encoding=encoding)
    assert [code.name for code in reply.codes] == ["Kučera", "Šťastný"]
    assert file.decode(reply.encoding) == file.decode(encoding)


async def test_too_many_rows_are_refused_before_any_name_is_looked_at(hall):
    await hall.create()
    with refused("TOURNAMENT_STATE"):
        await hall.ask(api.ImportRosterRequest, rows=[{"name": ""}] * 100_000)
