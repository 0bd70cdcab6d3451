"""Whichever disk fills is named."""

import os

import pytest

from brewhouse_cli.backups.encryption import new_identity
from tests.cli.backups.commands import SECRETS, brewhouse
from tests.support.redis_servers import RedisNode

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("encrypted", [False, True])
async def test_a_full_disk_is_named_and_a_backup_needs_no_temporary_space(tmp_path, encrypted):
    small, file, key = tmp_path / "small", tmp_path / "backup.zip", tmp_path / "backup.key"
    small.mkdir()
    key.write_text(new_identity())
    recipient = key.read_text().split()[3] if encrypted else ""
    mount = 'mount -t tmpfs -o size=1m none "$0" && exec "$@"'
    under = "unshare", "--mount", "--map-root-user", "sh", "-c", mount, small
    with RedisNode(tmp_path) as redis:
        redis.client.set("large", os.urandom(2 << 20))
        source = redis.variables | SECRETS | {"BREWHOUSE_BACKUP_RECIPIENT": recipient}
        await brewhouse("backup", file, under=under, TMPDIR=str(small), **source)
        failure = await brewhouse("backup", small / "b.zip", under=under, status=1, **source)
    assert f"The disk of {small}/b.zip is full" in failure

    restore = "restore", file, "--identity", key, "--data-dir"
    failure = await brewhouse(*restore, tmp_path / "new", under=under, status=1, TMPDIR=str(small))
    assert f"The disk of {small} is full" in failure
    assert "TMPDIR" in failure
    if not encrypted:
        failure = await brewhouse(*restore, small, under=under, status=1)
        assert f"The disk of {small}/redis is full" in failure
