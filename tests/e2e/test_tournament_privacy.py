"""Who may know who plays in a tournament."""

from contextlib import aclosing

import pytest

from brewhouse.client import CallError
from tests.tournament.event import Event


@pytest.mark.parametrize(
    ("settings", "account_name"),
    [
        ({"game": {"private": True}}, "Player 1"),
        ({"game": {"private": True, "rated": True}}, "Entrant 1"),
        ({"invitation_only": True}, "Entrant 1"),
    ],
)
async def test_only_entrants_and_judges_read_a_closed_events_roster(stack, settings, account_name):
    async with Event(stack) as event:
        await event.create(cardboard=True, **settings)
        await event.enter_roster(2)
        await event.calls.start_round(tournament_id=event.id, round=1)
        lent = await event.use_code((await event.rule(issue_code=2)).code)
        reads = ("get_tournament_round", "list_rulings", "export_tournament_csv")

        for outsider in (await event.device(), await event.guest()):
            calls = outsider.tournament
            async with aclosing(calls.watch_tournament(tournament_id=event.id)) as watch:
                replies = [await anext(watch), await calls.get_tournament(tournament_id=event.id)]
            for view in (reply.tournament for reply in replies):
                assert (len(view.entrants), view.HasField("round")) == (0, False)
                assert (view.name, view.entrants_hidden) == ("Open", True)
            for name in (*reads, "export_tournament"):
                with pytest.raises(CallError) as refused:
                    await getattr(calls, name)(tournament_id=event.id)
                assert refused.value.reason == "TOURNAMENT_FORBIDDEN"

        for insider in (event.organiser, event.players[1], lent):
            for name in ("get_tournament", *reads):
                reply = await getattr(insider.tournament, name)(tournament_id=event.id)
                assert b"Player 2" in reply.SerializeToString()

        ids = [event.players[1].player_id]
        [player] = (await outsider.player.batch_get_players(player_ids=ids)).players
        assert player.display_name == account_name
