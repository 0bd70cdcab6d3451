"""A result that was overruled or voided, as its player sees it."""

import pytest

from brewhouse.record import verify
from brewhouse.record.download import find_result
from tests.support.waiting import wait_until
from tests.tournament.event import Event

pytestmark = pytest.mark.browser


async def test_history_replay_and_download_follow_the_rulings(visit, stack, tmp_path):
    async with Event(stack) as event:
        await event.create(rounds=2, manual_rounds=True)
        await event.enter_roster(2)
        [table] = await event.start_round()
        await event.join(table)
        await event.concede(table)
        await event.round_is_over()
        judge, game_id = event.organiser, table.game_id
        first, last = (await wait_until(lambda: find_result(judge, game_id))).standings

        async def rule(flag, **ruling):
            async def is_shown():
                return getattr(await find_result(judge, game_id), flag)

            await event.rule(**ruling)
            await wait_until(is_shown)

        placings = [
            {"entrant": table.seats[one.seat].entrant, "rank": rank}
            for rank, one in enumerate((last, first), 1)
        ]
        await rule("overruled", set_result={"round": 1, "table": 1, "placings": placings})
        player = await visit(client=event.players[table.seats[last.seat].entrant])
        await player.open(f"/player/{last.player_id}")
        await player.sees("1st · by ruling")
        await player.open(f"/replay/{game_id}")
        await player.click("To the end")
        await player.sees("You win!")
        await player.sees("A judge set these places")
        record = await player.download("Download the record", tmp_path)
        assert verify(record).correction.ranks[last.seat] == 1

        await rule("voided", replay={"round": 1, "table": 1})
        await player.open(f"/game/{game_id}")
        await player.sees("This game is void")
