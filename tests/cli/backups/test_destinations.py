"""Folders and S3, --keep, and encryption."""

import os
import re

import fsspec
import pytest

from tests.cli.backups.commands import SECRETS, brewhouse
from tests.support.redis_servers import RedisNode
from tests.support.s3 import s3_prefix

pytestmark = pytest.mark.slow

OLD = [f"brewhouse-2020010{day}T000000Z-ours.zip.age" for day in (1, 2)]
ANOTHERS = "brewhouse-20200101T000000Z-theirs.zip"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "backups").mkdir()
    return str(tmp_path / "backups")


@pytest.fixture
def bucket(tmp_path, monkeypatch):
    with s3_prefix(tmp_path, monkeypatch) as url:
        yield url


@pytest.fixture
def redis(tmp_path):
    with RedisNode(tmp_path, password="secret") as node:
        node.client.hset("{deployment}:identity", "id", "ours")
        yield node


async def new_key(file):
    name, _, value = (await brewhouse("backup-key", file)).strip().partition("=")
    return {name: value}


@pytest.mark.parametrize("place", ["folder", pytest.param("bucket", marks=pytest.mark.deploy)])
async def test_dated_backups_are_encrypted_pruned_and_restored(place, request, redis, tmp_path):
    url, key = request.getfixturevalue(place), tmp_path / "backup.key"
    files = fsspec.url_to_fs(url, use_listings_cache=False, skip_instance_cache=True)[0]
    for name in (*OLD, ANOTHERS, "notes.txt"):
        files.pipe_file(f"{url}/{name}", b"old")
    large = os.urandom(17 << 20)
    redis.client.set("more than one part of an upload", large)
    (tmp_path / "club.toml").write_text("cards")
    settings = {"BREWHOUSE_JOIN_SECONDS": "45", "BREWHOUSE_RULESET_FILES": f"{tmp_path}/club.toml"}
    variables = redis.variables | SECRETS | settings | await new_key(key)

    name = re.search(r"brewhouse-\S+", await brewhouse("backup", url, "--keep", 2, **variables))[0]

    left = {path.rpartition("/")[2] for path in files.ls(url, detail=False)}
    assert left == {name, OLD[1], ANOTHERS, "notes.txt"}
    assert files.head(f"{url}/{name}", 21) == b"age-encryption.org/v1"
    assert key.stat().st_mode & 0o077 == 0

    redis.client.flushall()
    assert "several deployments" in await brewhouse("restore", url, status=1, **redis.variables)
    files.rm_file(f"{url}/{ANOTHERS}")
    assert "--identity" in await brewhouse("restore", f"{url}/{name}", status=2, **redis.variables)
    await new_key(tmp_path / "other.key")
    wrong = "--identity", tmp_path / "other.key"
    assert "another key" in await brewhouse("restore", url, *wrong, status=1, **redis.variables)
    out = tmp_path / "settings.env"
    await brewhouse("restore", url, "--identity", key, "--settings-out", out, **redis.variables)

    assert redis.client.strlen("more than one part of an upload") == len(large)
    assert "BREWHOUSE_JOIN_SECONDS=45" in out.read_text()
    assert "REDIS" not in out.read_text()
    assert str(tmp_path / "rulesets/1/club.toml") in out.read_text()
    assert (tmp_path / "rulesets/1/club.toml").read_text() == "cards"

    redis.client.execute_command("ACL", "SETUSER", "default", "-sync")
    assert "refused" in await brewhouse("backup", url, "--keep", 1, status=1, **variables)
    assert len(files.ls(url)) == 3


async def test_what_would_leak_or_be_ignored_is_refused(redis, tmp_path):
    async def refusal(*arguments, **more):
        return await brewhouse("backup", *arguments, status=2, **redis.variables, **SECRETS, **more)

    assert "must be encrypted" in await refusal("s3://games/brewhouse")
    assert "needs a folder" in await refusal(tmp_path / "backup.zip", "--keep", 2)
    assert "public key" in await refusal(tmp_path, BREWHOUSE_BACKUP_RECIPIENT="age1nonsense")
