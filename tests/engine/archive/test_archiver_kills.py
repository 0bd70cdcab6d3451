import asyncio
import os
import signal
import sys

import pytest

from brewhouse.record import verify
from tests.engine.archive import dying_archiver
from tests.engine.archive.test_archive import DAY, archive, finished_game
from tests.support.engines import signing_key
from tests.support.s3 import s3_prefix


@pytest.fixture
def folder_url(tmp_path):
    return str(tmp_path / "archive")


@pytest.fixture
def s3_url(tmp_path, monkeypatch):
    with s3_prefix(tmp_path, monkeypatch) as url:
        yield url


@pytest.mark.parametrize(
    "place",
    [
        pytest.param("folder_url", marks=pytest.mark.slow),
        pytest.param("s3_url", marks=pytest.mark.deploy),
    ],
)
async def test_no_game_is_lost_when_the_archiver_is_killed_at_any_step(
    request, place, start_node, store, redis_server, clock
):
    url = request.getfixturevalue(place)
    node = await start_node(archive_url=url)
    variables = {
        **os.environ,
        **redis_server.variables,
        "BREWHOUSE_ARCHIVE_URL": url,
        "BREWHOUSE_SERVICE_TOKEN": "t" * 32,
        "BREWHOUSE_SIGNING_KEY": signing_key(b"k"),
    }
    for step in dying_archiver.STEPS:
        game_id = await finished_game(node)
        record = await node.export(game_id)
        command = sys.executable, dying_archiver.__file__, step, str(clock.now + DAY * 1000)
        archiver = await asyncio.create_subprocess_exec(*command, env=variables)

        assert await archiver.wait() == -signal.SIGKILL, step
        assert await node.export(game_id) == record, step

        clock.jump(2 * DAY)
        await archive(node, store, game_id)
        assert await node.export(game_id) == record, step
        assert verify(await node.engine.archiver.archive.read(game_id)).sound
