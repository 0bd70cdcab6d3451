"""A judge's rulings reach every kind of export."""

import csv
import io

from brewhouse.record import download_record, verify
from brewhouse.record.download import find_result
from tests.cli.backups.commands import brewhouse
from tests.support.waiting import wait_until
from tests.tournament.event import Event


async def test_a_reversal_and_then_a_voiding_show_in_every_export(stack, tmp_path):
    async with Event(stack) as event:
        await event.create(rounds=2, manual_rounds=True, game={"private": True})
        await event.enter_roster(2)
        [table] = await event.start_round()
        await event.join(table)
        await event.concede(table)
        await event.round_is_over()
        judge, game_id = event.organiser, table.game_id
        played = (await wait_until(lambda: find_result(judge, game_id))).result.standings
        server = {"BREWHOUSE_SERVER": stack.http_url}

        async def exported(*arguments, token=judge.credential.access_token):
            file = tmp_path / "out.csv"
            await brewhouse("export", *arguments, "-o", file, BREWHOUSE_TOKEN=token, **server)
            rows = csv.DictReader(io.StringIO(file.read_text()))
            return [(row["rank"], row["overruled"], row["voided"]) for row in rows]

        async def corrected(flag):
            return getattr(await find_result(judge, game_id), flag)

        ranks = [3 - one.rank for one in sorted(played, key=lambda one: one.seat)]
        placings = [
            {"entrant": s.entrant, "rank": n} for s, n in zip(table.seats, ranks, strict=True)
        ]
        await event.rule(set_result={"round": 1, "table": 1, "placings": placings})
        await wait_until(lambda: corrected("overruled"))
        expected = [(str(rank), "true", "false") for rank in ranks]
        whose = ("--player", played[0].player_id, "--since", "yesterday")
        assert await exported(game_id) == expected
        # A judge finds a player's private games in the feed, which follows the results.
        assert await wait_until(lambda: exported(*whose, "--table", "seats")) == expected
        assert await exported(*whose, token="") == []
        assert await exported(await event.save_archive(tmp_path / "event.zip")) == expected
        record = await download_record(judge, game_id, corrected=True)
        assert verify(record).correction.ranks == tuple(ranks)

        await event.rule(replay={"round": 1, "table": 1})
        await wait_until(lambda: corrected("voided"))
        assert [voided for *_, voided in await exported(game_id)] == ["true", "true"]
