import asyncio
import gzip
import shutil

import pytest

from brewhouse.errors import BrewhouseError
from brewhouse.ids import new_id
from brewhouse.record import verify
from brewhouse.v1 import game_pb2
from brewhouse_engine.admin.restore import RestoredGames
from brewhouse_engine.storage import keys
from brewhouse_engine.wiring import wire
from tests.support.engines import ANN, BOB, STRANGER, refused, signing_key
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
        await node.engine.archiver.step()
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
    await node.engine.archiver.step()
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
    files, write, attempts = (
        node.engine.archiver.archive,
        node.engine.archiver.archive.place._write,
        [],
    )

    def write_badly(path, data):
        if "/games/" not in path:
            return write(path, data)
        attempts.append(path)
        if spoil is None:
            raise OSError("No space left on device")
        return write(path, spoil(data))

    with monkeypatch.context() as patch:
        patch.setattr(files.place, "_write", write_badly)
        clock.jump(DAY)
        await node.engine.archiver.step()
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

    engine = wire(node.settings, store, {}, clock)
    restored = await engine.restorer.restore()
    await engine.deployment.ownership.begin_journal()

    game = await (await start_node(archive_url=str(folder))).view(game_id)
    if copy == "whole":
        assert (game.result, restored) == (ending, RestoredGames(ended_in_archive=1))
    else:
        assert (game.restored, list(restored.problems)) == (True, [game_id])


async def test_a_missing_or_damaged_copy_is_an_error_and_not_an_absent_game(
    node, start_node, store, clock, folder
):
    game_id = await finished_game(node)
    clock.jump(DAY)
    await archive(node, store, game_id)
    (file,) = folder.rglob("*.gz")
    file.write_bytes(b"rot")

    fresh = await start_node(archive_url=str(folder))
    with refused("LOG_BROKEN"):
        await fresh.view(game_id)
    file.unlink()
    with refused("ARCHIVED_GAME_LOST"):
        await fresh.view(game_id)
    folder.rename(folder.with_name("unmounted"))
    with refused("ARCHIVE_UNAVAILABLE"):
        await fresh.view(game_id)


async def test_no_game_leaves_redis_while_the_archives_volume_is_away(node, store, clock, folder):
    game_id, away = await finished_game(node), folder.with_name("unmounted")
    folder.mkdir(exist_ok=True)
    folder.rename(away)
    clock.jump(DAY)

    await node.engine.archiver.step()

    assert await in_redis(store, game_id)
    assert not list(folder.rglob("*.gz"))
    shutil.copytree(away, folder, dirs_exist_ok=True)
    await archive(node, store, game_id)


@pytest.mark.parametrize("other", ["another folder", None])
async def test_an_engine_does_not_start_without_the_deployments_archive(
    node, start_node, tmp_path, other
):
    with pytest.raises(BrewhouseError, match="BREWHOUSE_ARCHIVE_URL"):
        await start_node(archive_url=other and str(tmp_path / other))


async def test_of_two_first_engines_with_different_folders_only_one_starts(start_node, tmp_path):
    starts = (start_node(archive_url=str(tmp_path / name)) for name in "ab")
    outcomes = await asyncio.gather(*starts, return_exceptions=True)
    assert sum(isinstance(one, BrewhouseError) for one in outcomes) == 1


async def test_first_engines_that_start_together_share_one_journal(start_node, folder):
    nodes = await asyncio.gather(*(start_node(archive_url=str(folder)) for _ in range(3)))
    games = await asyncio.gather(*map(finished_game, nodes))

    def pages():
        return "".join(page.read_text() for page in folder.rglob("[0-9]*.json"))

    await wait_until(lambda: all(game_id in pages() for game_id in games), "the endings")
    assert [pages().count(game_id) for game_id in games] == [1, 1, 1]


@pytest.mark.parametrize("labelled", [True, False], ids=["labelled", "from before labels"])
async def test_another_deployments_archive_is_refused(
    node, start_node, store, clock, folder, labelled
):
    game_id = await finished_game(node)
    clock.jump(DAY)
    await archive(node, store, game_id)
    await node.stop()
    await store.on_each_primary("FLUSHALL")
    if not labelled:
        (folder / "deployment.json").unlink(missing_ok=True)

    with pytest.raises(BrewhouseError, match="another deployment"):
        await start_node(archive_url=str(folder), signing_key=signing_key(b"o"))


@pytest.mark.parametrize("url", ["memory://x", "s3:/bucket", "bucket/prefix", "s3://"])
async def test_an_archive_that_would_not_last_is_refused(start_node, url):
    with pytest.raises(ValueError, match="absolute path"):
        await start_node(archive_url=url)


async def test_a_retired_key_never_signs_again(start_node):
    await (await start_node()).stop()
    await start_node(signing_key=signing_key(b"n"))
    with pytest.raises(BrewhouseError, match="retired"):
        await start_node()


async def test_a_restore_refuses_foreign_games_and_spends_the_ids_of_later_ones(
    node, start_node, store, clock, folder, tmp_path
):
    async def archived_by(one):
        game_id = await finished_game(one)
        clock.jump(DAY)
        await archive(one, store, game_id)
        await one.stop()
        await store.on_each_primary("FLUSHALL")
        return game_id

    saved = {key: await store.call("DUMP", key) async for key in store.scan("engine:*")}
    later, other = await archived_by(node), tmp_path / "other"
    stranger = await start_node(archive_url=str(other), signing_key=signing_key(b"o"))
    foreign = await archived_by(stranger)
    shutil.copytree(other / "games", folder / "games", dirs_exist_ok=True)
    for key, value in saved.items():
        await store.call("RESTORE", key, 0, value)

    engine = wire(node.settings, store, {}, clock)
    restored = await engine.restorer.restore()

    assert (restored.ended_in_archive, list(restored.problems)) == (1, [foreign])
    await engine.deployment.ownership.begin_journal()
    restored = await start_node(archive_url=str(folder))
    with refused("GAME_NOT_FOUND"):
        await restored.view(foreign)
    with refused("GAME_ID_SPENT"):
        await restored.create(game_id=later)
