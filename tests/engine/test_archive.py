import gzip

import pytest

from brewhouse.record import verify
from brewhouse.runtime.ids import new_id
from brewhouse.v1 import game_pb2
from brewhouse_engine.archive.archiver import Archiver
from brewhouse_engine.engine import Engine
from brewhouse_engine.recovery import Recovery, recover
from brewhouse_engine.storage import keys
from tests.support.engines import ANN, BOB, STRANGER, refused
from tests.support.waiting import wait_until

DAY = 86_400


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "archive"


@pytest.fixture
async def node(start_node, folder):
    return await start_node(archive_url=str(folder))


async def finished_game(node, **fields):
    game_id = await node.deal(**fields)
    await node.play(game_id, moves=6)
    await node.resign(game_id, BOB)
    return game_id


async def in_redis(store, game_id):
    return bool(await store.call("EXISTS", keys.partition_of(game_id).log(game_id)))


async def archive(node, store, game_id):
    async def moved():
        await Archiver(node.engine, node.engine.shelf).step()
        stayed = await in_redis(store, game_id)
        if stayed:
            # An attempt that failed keeps its lease until the clock has passed it.
            node.clock.jump(30)
        return not stayed

    await wait_until(moved, "the game to leave Redis")


async def everything_about(node, game_id):
    return [
        await node.view(game_id, ANN, include_text=True),
        await node.view(game_id, BOB, at_version=5),
        await node.entries(game_id, include_payload=True, include_text=True),
        await node.watch(game_id, after_version=4).rest(),
        await node.ask(game_pb2.GetReceiptRequest(game_id=game_id, version=2)),
        await node.join(game_id, ANN),
        await node.export(game_id),
    ]


async def test_an_archived_game_reads_the_same_and_its_file_verifies(
    node, start_node, store, clock, folder
):
    game_id, unfinished = await finished_game(node), await node.deal()
    clock.jump(DAY - 1)
    await Archiver(node.engine, node.engine.shelf).step()
    assert await in_redis(store, game_id)
    clock.jump(1)
    fresh = await start_node(archive_url=str(folder), archive_after_seconds=2 * DAY)
    before = await everything_about(node, game_id)

    await archive(node, store, game_id)

    assert await everything_about(node, game_id) == before
    assert await everything_about(fresh, game_id) == before
    (file,) = folder.rglob("*.gz")
    assert verify(file).sound
    assert await in_redis(store, unfinished)


async def test_an_archived_game_stays_private_and_is_never_made_again(node, store, clock):
    game_id = await finished_game(node, settings={"private": True})
    clock.jump(DAY)
    await archive(node, store, game_id)

    await node.create(game_id=game_id)

    assert not await in_redis(store, game_id)
    for asked in (game_id, new_id()):
        with refused("GAME_NOT_FOUND"):
            await node.view(asked, STRANGER)


@pytest.mark.parametrize(
    "spoil",
    [lambda data: data[:-40], lambda data: gzip.compress(gzip.decompress(data)[:-200]), None],
    ids=["cut file", "cut record", "unwritable"],
)
async def test_a_game_stays_in_redis_until_its_copy_reads_back_whole(
    node, store, clock, monkeypatch, spoil
):
    game_id = await finished_game(node)
    shelf, write, attempts = node.engine.shelf, node.engine.shelf._write, []

    def write_badly(path, data):
        attempts.append(path)
        if spoil is None:
            raise OSError("No space left on device")
        write(path, spoil(data))

    with monkeypatch.context() as patch:
        patch.setattr(shelf, "_write", write_badly)
        clock.jump(DAY)
        await Archiver(node.engine, shelf).step()
        await wait_until(lambda: attempts, "an attempt")
        assert await in_redis(store, game_id)

    clock.jump(DAY)
    await archive(node, store, game_id)
    assert verify(await node.export(game_id)).sound


@pytest.mark.parametrize("copy", ["whole", "damaged"])
async def test_after_a_rewind_an_archived_ending_wins_or_else_the_game_is_marked(
    node, start_node, store, clock, folder, copy
):
    game_id = await node.deal(settings={"rated": True})
    saved = {key: await store.call("DUMP", key) async for key in store.scan("engine:*")}
    ending = (await node.resign(game_id, BOB)).result
    clock.jump(DAY)
    await archive(node, store, game_id)
    await node.stop()
    await store.on_each_primary("FLUSHALL")
    for key, value in saved.items():
        await store.call("RESTORE", key, 0, value)
    if copy == "damaged":
        next(folder.rglob("*.gz")).write_bytes(b"rot")

    recovery = await recover(Engine(node.settings, store, {}, clock))

    game = await (await start_node(archive_url=str(folder))).view(game_id)
    if copy == "whole":
        assert (game.result, recovery) == (ending, Recovery(ended_in_archive=1))
    else:
        assert (game.restored, list(recovery.problems)) == (True, [game_id])


async def test_a_missing_or_damaged_copy_is_an_error_and_not_an_absent_game(
    node, start_node, store, clock, folder
):
    game_id = await finished_game(node)
    clock.jump(DAY)
    await archive(node, store, game_id)
    (file,) = folder.rglob("*.gz")
    file.write_bytes(b"rot")

    with refused("LOG_BROKEN"):
        await (await start_node(archive_url=str(folder))).view(game_id)
    with refused("ARCHIVE_UNAVAILABLE"):
        await (await start_node()).view(game_id)
