"""A planned move to another machine."""

import re
import shutil
from importlib.resources import files

import pytest

from brewhouse.errors import BrewhouseError
from brewhouse.record import download_record
from brewhouse_cli.backups.bundle import Backup
from brewhouse_cli.backups.moves import is_move
from brewhouse_cli.stack.secret_files import read_variables
from brewhouse_server.clock import system_clock
from tests.cli.backups.commands import brewhouse, move, start_game


@pytest.mark.slow
async def test_a_move_marks_no_game_and_works_only_once(start_stack, tmp_path):
    old, new, last = tmp_path / "old", tmp_path / "new", tmp_path / "last.zip"
    cards = (files("brewhouse.rules") / "rulesets/standard.toml").read_text()
    stack = start_stack(old)
    (old / "club.toml").write_text(cards)
    (old / "settings.env").write_text(f"# Ours\nBREWHOUSE_RULESET_FILES={old}/club.toml\n")
    async with stack.client() as client:
        await client.sign_in_as_guest("Ada")
        before = await move(client, await start_game(client), 1)
        credential = client.credential
    assert "stop it" in await brewhouse("backup", last, "--data-dir", old, "--move", status=1)
    stack.stop()
    stopped_ms = system_clock()

    await brewhouse("backup", tmp_path / "plain.zip", "--data-dir", old)
    assert (tmp_path / "plain.zip").stat().st_mode & 0o077 == 0
    await brewhouse("backup", tmp_path / "no/such.zip", "--data-dir", old, "--move", status=1)
    await brewhouse("backup", tmp_path / "plain.zip", "--data-dir", old)
    await brewhouse("backup", last, "--data-dir", old, "--move")
    with pytest.raises(BrewhouseError, match="has been moved"):
        start_stack(old)
    assert "moved" in await brewhouse("backup", tmp_path, "--data-dir", old, status=1)
    shutil.rmtree(old)

    plain = "restore", tmp_path / "plain.zip", "--data-dir", tmp_path / "rewound"
    assert "backup --move" in await brewhouse(*plain, "--move", status=2)
    assert "marked and unrated: 1." in await brewhouse(*plain)
    assert "--no-move" in await brewhouse("restore", last, "--data-dir", new, status=2)
    assert "This is a move" in await brewhouse("restore", last, "--data-dir", new, "--move")
    assert "# Ours" in (new / "settings.env").read_text()
    ruleset = new / "rulesets/1/club.toml"
    assert read_variables(new / "settings.env") == {"BREWHOUSE_RULESET_FILES": str(ruleset)}
    assert ruleset.read_text() == cards

    away_ms = system_clock() - stopped_ms
    stack = start_stack(new)
    async with stack.client(credential=credential) as client:
        after = (await client.game.get_game(game_id=before.id)).game
        assert (after.version, after.restored) == (before.version, False)
        await client.game.resign_game(game_id=before.id)
        record = (await download_record(client, before.id)).decode()
        assert max(map(int, re.findall(r'"creditedMs": ?"?(\d+)', record))) >= away_ms
    stack.stop()

    again = "restore", last, "--data-dir", tmp_path / "again"
    journal = {"BREWHOUSE_JOURNAL_URL": str(new / "journal")}
    assert "has run since" in await brewhouse(*again, "--move", status=1, **journal)
    assert "Restored." in await brewhouse(*again, "--no-move", **journal)


@pytest.mark.parametrize(("age_days", "trial"), [(8, False), (0, True)])
def test_an_old_backup_or_a_trial_is_no_move(age_days, trial):
    backup = Backup(system_clock() - age_days * 86_400_000, {}, None, for_move=True)

    assert not is_move(backup, None, trial)
    with pytest.raises(BrewhouseError, match="--move"):
        is_move(backup, True, trial)
