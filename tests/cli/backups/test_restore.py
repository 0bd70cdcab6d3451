import asyncio

import pytest

from brewhouse.record import download_record, verify
from brewhouse_engine.storage import keys
from brewhouse_server.store import Store
from brewhouse_server.store.checks import UnfitStoreError, wait_until_fit
from tests.cli.backups.commands import brewhouse, move, start_game
from tests.support.redis_servers import RedisCluster, RedisNode
from tests.support.waiting import wait_until

pytestmark = pytest.mark.slow


async def test_a_backup_taken_under_play_goes_on_in_a_new_folder(start_stack, tmp_path):
    archive, file = tmp_path / "archive", tmp_path / "backup.zip"
    archiving = {"BREWHOUSE_ARCHIVE_URL": str(archive), "BREWHOUSE_ARCHIVE_AFTER_SECONDS": "0"}
    old = start_stack(tmp_path / "old", settings=archiving)
    async with old.client() as client:
        await client.sign_in_as_guest("Ada")
        finished, rewound, ended_later = [await start_game(client) for _ in range(3)]
        await client.game.resign_game(game_id=finished)
        backing_up = asyncio.create_task(brewhouse("backup", file, "--data-dir", tmp_path / "old"))
        busy = [await start_game(client)]
        while not backing_up.done():
            await client.play_out(busy[-1])
            busy.append(await start_game(client))
        await backing_up

        ahead = await move(client, rewound, 5)
        made_later = await start_game(client)
        for game_id in (ended_later, made_later):
            await client.game.resign_game(game_id=game_id)
        ended = (finished, ended_later, made_later)
        records = [await download_record(client, game_id) for game_id in ended]
        await wait_until(lambda: all(any(archive.rglob(f"{one}.*")) for one in ended), "archiving")
        # The restore rewinds past this refresh, and must not lock the player out.
        refreshed = await client.player.refresh_token(refresh_token=client.credential.refresh_token)
        client.adopt(refreshed)
        credential = client.credential
    old.stop()

    output = await brewhouse("restore", file, "--data-dir", tmp_path / "new", **archiving)
    assert "Restored." in output
    again = await brewhouse("restore", file, "--data-dir", tmp_path / "new", status=1, **archiving)
    assert "not empty" in again

    new = start_stack(tmp_path / "new", settings=archiving)
    async with new.client(credential=credential) as client:
        assert (
            await client.player.refresh_token(refresh_token=credential.refresh_token)
        ).access_token
        assert [await download_record(client, game_id) for game_id in ended] == records
        assert all(verify(record).sound for record in records)

        game = (await client.game.get_game(game_id=rewound)).game
        assert game.restored
        assert game.version < ahead.version
        assert not (await client.play_out(rewound)).result.rated
        (tmp_path / "record").write_bytes(await download_record(client, rewound))
        assert "rewound" in await brewhouse("verify", tmp_path / "record")
        for summary in (await client.game.list_my_games()).games:
            assert summary.id in busy


async def test_a_backup_of_a_cluster_fills_one_node_and_a_half_restore_starts_nothing(tmp_path):
    secrets = {
        "BREWHOUSE_SERVICE_TOKEN": "t" * 32,
        "BREWHOUSE_SIGNING_KEY": "k" * 43,
        "BREWHOUSE_TOKEN_KEYS": "k" * 32,
    }
    file, archived = tmp_path / "backup.zip", keys.PARTITIONS[0].archived
    with RedisCluster(tmp_path, replicas=0, password="secret") as cluster:
        async with Store(cluster.settings) as store:
            await asyncio.gather(*(store.call("SET", f"key:{n}", n, "EX", 999) for n in range(50)))
            await store.call("SADD", archived, "a game")
        await brewhouse("backup", file, **cluster.variables, **secrets)

    with RedisNode(tmp_path, password="other", tls=True) as redis:
        assert "BREWHOUSE_ARCHIVE_URL" in await brewhouse(
            "restore", file, status=1, **redis.variables
        )
        async with Store(redis.settings) as store:
            with pytest.raises(UnfitStoreError, match="restore"):
                await wait_until_fit(store, "engine", 1)

            variables = {**redis.variables, "BREWHOUSE_ARCHIVE_URL": str(tmp_path / "archive")}
            await brewhouse("restore", "--in-place", status=1, **variables, **secrets)
            await store.call("SET", "left by the first attempt", "")
            assert "mount it" in await brewhouse("restore", file, status=1, **variables)
            keys_out = "--secrets-out", tmp_path / "keys.env"
            await brewhouse("restore", file, "--archive-lost", *keys_out, **variables)
            await brewhouse("restore", "--in-place", **variables, **secrets)
            await brewhouse("backup", file, **variables, **secrets)
            await wait_until_fit(store, "engine", 1)

        assert redis.client.mget(f"key:{n}" for n in range(50)) == [str(n) for n in range(50)]
        assert not redis.client.exists("left by the first attempt")
        assert 0 < redis.client.ttl("key:1") <= 999
        assert secrets["BREWHOUSE_SIGNING_KEY"] in (tmp_path / "keys.env").read_text()
