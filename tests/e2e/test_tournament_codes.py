"""What a judge can gain by giving a roster's player a new entry code."""

import pytest

from brewhouse.client import CallError
from tests.tournament.event import Event


async def judge_it(other, player):
    await other.calls.name_judges(tournament_id=other.id, player_ids=[player.player_id])


async def enter_it(other, player):
    await player.tournament.register_for_tournament(tournament_id=other.id, name="Ada")


@pytest.mark.parametrize("tie", [judge_it, enter_it])
async def test_a_new_code_opens_nothing_in_another_tournament(stack, tie):
    async with Event(stack) as home, Event(stack) as other:
        await home.create()
        await other.create()
        await home.enter_roster(2)
        player = home.players[1]
        await tie(other, player)

        borrowed = await home.use_code((await home.rule(issue_code=1)).code)
        for call in (borrowed.tournament.list_entry_codes, borrowed.tournament.check_in):
            with pytest.raises(CallError) as refused:
                await call(tournament_id=other.id)
            assert refused.value.reason == "TOURNAMENT_ONLY"
        seat = (await borrowed.tournament.get_tournament(tournament_id=home.id)).tournament
        assert seat.your_entrant == 1
        own = (await player.tournament.get_tournament(tournament_id=other.id)).tournament
        assert own.you_judge or own.your_entrant
