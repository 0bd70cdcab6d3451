"""A tournament through a restore, a lost file and a change of cards."""

import asyncio
import json
import os
import re
import sys
from pathlib import Path

import pytest

from brewhouse import rules
from brewhouse.client import CallError
from brewhouse.record import read_records
from brewhouse.v1.log_pb2 import END_REASON_CALLED_OFF
from brewhouse.v1.tournament_view_pb2 import TOURNAMENT_PHASE_FINISHED
from brewhouse_engine.storage import keys
from brewhouse_matchmaking.keys import tournament_head
from brewhouse_server.store import Store
from tests.support.waiting import wait_until
from tests.tournament.event import Event

pytestmark = [pytest.mark.slow, pytest.mark.timeout(300)]


async def brewhouse(*arguments, status=0, **variables):
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "brewhouse_cli", *map(str, arguments)),
        env=os.environ | variables,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
    )
    output = (await process.communicate())[0].decode()
    assert process.returncode == status, output
    return output


class Venue:
    """A deployment that can be backed up, and restored into a new folder."""

    def __init__(self, start_stack, folder, *, archive_after_seconds):
        self._start_stack, self._folder = start_stack, folder
        self._archive = folder / "archive"
        self._settings = {
            "BREWHOUSE_ARCHIVE_URL": str(self._archive),
            "BREWHOUSE_ARCHIVE_AFTER_SECONDS": str(archive_after_seconds),
        }
        self.stack = start_stack(folder / "old", settings=self._settings)

    async def back_up(self):
        file, data = self._folder / "backup.zip", self._folder / "old"
        await brewhouse("backup", file, "--data-dir", data, **self._settings)

    async def restore(self, event):
        self.stack.stop()
        file, data = self._folder / "backup.zip", self._folder / "new"
        await brewhouse("restore", file, "--data-dir", data, **self._settings)
        self.stack = self._start_stack(data, settings=self._settings)
        await event.move_to(self.stack)

    async def archived(self, table):
        """The game's file, once Redis has let go of the game."""
        pattern = f"{table.game_id}.*"
        file = await wait_until(lambda: next(self._archive.rglob(pattern), None), "archiving")
        async with Store(self.stack.redis_settings) as store:
            listed = keys.partition_of(table.game_id).archived
            await wait_until(lambda: store.call("SISMEMBER", listed, table.game_id))
        return file


async def play(event, table):
    await event.join(table)
    await event.play_a_little(table)
    await event.concede(table)
    await event.round_is_over()
    return table


async def replacement_of(event, lost):
    def replaced(view):
        [table] = view.round.tables
        return table.game_id and list(table.voided_game_ids) == [lost.game_id]

    return (await event.until(replaced)).round.tables[0]


async def verified(event, path):
    await event.until(lambda view: view.phase == TOURNAMENT_PHASE_FINISHED)
    return json.loads(await brewhouse("verify", await event.save_archive(path), "--json"))


async def test_a_rewound_game_is_replayed(start_stack, tmp_path):
    venue = Venue(start_stack, tmp_path, archive_after_seconds=3600)
    async with Event(venue.stack) as event:
        await event.create(rounds=1)
        await event.enter_roster(2)
        [rewound] = await event.start_round()
        await event.join(rewound)
        await venue.back_up()
        await event.concede(rewound)
        await venue.restore(event)

        await play(event, await replacement_of(event, rewound))
        assert (await event.game(rewound)).result.reason == END_REASON_CALLED_OFF
        report = await verified(event, tmp_path / "event.zip")
        assert (report["rewoundGameIds"], report["games"]) == ([rewound.game_id], 2)
        assert "counts for nothing" in await brewhouse("verify", tmp_path / "event.zip")


async def test_a_round_whose_games_were_archived_after_the_backup_goes_on(start_stack, tmp_path):
    venue = Venue(start_stack, tmp_path, archive_after_seconds=0)
    async with Event(venue.stack) as event:
        await event.create(rounds=2, manual_rounds=True, game={"rated": True})
        await event.enter_roster(2)
        await play(event, *await event.start_round())
        await venue.back_up()
        lost = await play(event, *await event.start_round(2))
        await venue.archived(lost)
        await venue.restore(event)

        await event.calls.start_round(tournament_id=event.id, round=2)
        await play(event, await replacement_of(event, lost))
        assert (await verified(event, tmp_path / "event.zip"))["rewoundGameIds"] == [lost.game_id]

        async def two_of_three_games_count():
            games = (await event.players[1].history.list_player_games()).games
            [rating] = (await event.players[1].rating.get_ratings()).ratings
            return (len(games), rating.game_count) == (3, 2)

        await wait_until(two_of_three_games_count)


async def test_a_spent_or_replaced_code_stays_dead(start_stack, tmp_path):
    venue = Venue(start_stack, tmp_path, archive_after_seconds=3600)
    async with Event(venue.stack) as event:
        await event.create()
        rows = [{"name": name} for name in ("Ann", "Bo", "Cy")]
        roster = await event.calls.import_roster(tournament_id=event.id, rows=rows)
        spent, replaced, unused = roster.codes
        await venue.back_up()
        await event.use_code(spent)
        await event.rule(issue_code=replaced.entrant)
        await venue.restore(event)

        for code in (spent, replaced):
            with pytest.raises(CallError) as refused:
                await event.use_code(code)
            assert refused.value.reason == "ENTRY_CODE_NOT_FOUND"
        await event.use_code(unused)
        await event.use_code((await event.rule(issue_code=spent.entrant)).code)


async def test_a_lost_or_damaged_file_is_named_and_the_rest_are_saved(start_stack, tmp_path):
    venue = Venue(start_stack, tmp_path, archive_after_seconds=0)
    async with Event(venue.stack) as event:
        await event.create(rounds=3, manual_rounds=True)
        await event.enter_roster(2)
        lost, damaged, kept = [await play(event, *await event.start_round(n)) for n in (1, 2, 3)]
        (await venue.archived(lost)).unlink()
        (await venue.archived(damaged)).write_bytes(b"damage")
        await venue.stack.restart(venue.stack.engines[0])

        (tmp_path / "all.jsonl").write_text("an earlier export")
        server = {"BREWHOUSE_SERVER": venue.stack.http_url, "status": 1}
        outputs = await asyncio.gather(
            brewhouse("export", "--all", "-o", tmp_path / "all.jsonl", **server),
            brewhouse("tournament", "archive", event.id, "-o", tmp_path / "event.zip", **server),
        )
    assert all(table.game_id in output for table in (lost, damaged) for output in outputs)
    assert [record.game_id for record in read_records(tmp_path / "all.jsonl")] == [kept.game_id]
    assert (tmp_path / "earlier-1-all.jsonl").read_text() == "an earlier export"
    assert "is missing" in await brewhouse("verify", tmp_path / "event.zip", status=2)


async def test_an_event_keeps_its_cards(start_stack, tmp_path):
    cards = tmp_path / "cards.toml"
    [standard] = Path(rules.__file__).parent.rglob("standard.toml")
    cards.write_text(standard.read_text("utf-8"), "utf-8")
    stack = start_stack(settings={"BREWHOUSE_RULESET_FILES": str(cards)})
    async with Event(stack) as event:
        await event.create(rounds=3, manual_rounds=True)
        await event.enter_roster(2)
        first = await event.game(await play(event, *await event.start_round()))
        cards.write_text(
            re.sub(r"(points|vp) = \d+", r"\1 = 9", standard.read_text("utf-8"), count=1), "utf-8"
        )
        await stack.restart(stack.engines[0])
        elsewhere = (await event.organiser.game.create_sandbox_game()).game
        assert elsewhere.ruleset_hash != first.ruleset_hash

        second = await event.game(await play(event, *await event.start_round(2)))
        # As an earlier release left an event, with no note of its cards.
        async with Store(stack.redis_settings) as store:
            await store.call("HDEL", tournament_head(event.id), "ruleset")
        third = await event.game(*await event.start_round(3))
        assert first.ruleset_hash == second.ruleset_hash == third.ruleset_hash
