import asyncio

import pytest

from brewhouse.internal.v1 import matchmaking_pb2 as internal
from brewhouse.v1 import tournament_pb2 as api
from brewhouse.v1 import tournament_view_pb2 as view
from tests.matchmaking.harness import deliver, ended, refused, sent_news
from tests.support.waiting import wait_until


async def test_the_cap_holds_when_players_register_at_once_on_two_replicas(hall):
    await hall.create(max_players=4)
    replicas = [hall.replica, hall.new_replica()] * 5
    await asyncio.gather(
        *(
            hall.ask(api.RegisterForTournamentRequest, hall.visitor(replica), name=f"P{number}")
            for number, replica in enumerate(replicas)
        )
    )
    statuses = [line.status for line in (await hall.view()).entrants]
    assert statuses == [view.ENTRANT_STATUS_PLAYING] * 4 + [view.ENTRANT_STATUS_WAITING] * 6


async def test_registering_twice_enters_once_and_a_name_is_taken_once(hall):
    await hall.create()
    ada = hall.visitor()
    for _ in range(2):
        reply = await hall.ask(api.RegisterForTournamentRequest, ada, name="Ada")
    assert (reply.tournament.your_entrant, reply.tournament.player_count) == (1, 1)
    with refused("ENTRANT_NAME_TAKEN"):
        await hall.ask(api.RegisterForTournamentRequest, hall.visitor(), name=" ADA")


async def test_an_invitation_is_sent_and_opens_the_door(hall, store):
    await hall.create(invitation_only=True)
    ada = hall.visitor()
    with refused("TOURNAMENT_FORBIDDEN"):
        await hall.ask(api.RegisterForTournamentRequest, ada, name="Ada")
    await hall.ask(api.InviteToTournamentRequest, player_ids=[ada.id])
    [news] = await wait_until(lambda: sent_news(store))
    assert (news.player_id, news.tournament_invitation.tournament_id) == (ada.id, hall.id)
    assert (await hall.ask(api.RegisterForTournamentRequest, ada, name="Ada")).tournament.entrants


async def test_a_repeated_import_gives_the_same_codes(hall):
    await hall.create()
    file = b"Name;Rating\nAnn;1,5\nBo;\n"
    first = await hall.ask(api.ImportRosterRequest, request_id="r", file=file)
    assert await hall.ask(api.ImportRosterRequest, request_id="r", file=file) == first
    assert [(e.name, e.rating) for e in (await hall.view()).entrants] == [("Ann", 1.5), ("Bo", 0)]
    with refused("BAD_REQUEST"):
        await hall.ask(api.ImportRosterRequest, request_id="r", file=b"Name\nCy\n")


@pytest.mark.parametrize("file", [b"Name\nAnn\nann\n", b"Name\nAnn\nplayer 1\n"])
async def test_a_roster_with_a_fault_enters_nobody(hall, file):
    await hall.create(1)
    with refused("ROSTER_INVALID") as refusal:
        await hall.ask(api.ImportRosterRequest, file=file)
    assert refusal.value.message.startswith("Row 3")
    assert len((await hall.ask(api.ListEntryCodesRequest)).codes) == 1


async def test_a_code_works_once_however_it_is_typed_and_checks_in(hall):
    first, second = await hall.create(2)
    typed = first.code.lower().replace("-", " ").replace("0", "o")
    spent = await hall.spend(typed, "phone")
    assert (spent.name, spent.tournament_id) == ("Player 1", hall.id)
    assert await hall.spend(first.code, "phone") == spent
    with refused("ENTRY_CODE_NOT_FOUND"):
        await hall.spend(first.code, "another phone")
    assert [line.checked_in for line in (await hall.view()).entrants] == [True, False]
    assert list((await hall.ask(api.ListEntryCodesRequest)).codes) == [second]


@pytest.mark.parametrize("used", [True, False])
async def test_a_new_code_ends_the_old_one(hall, used):
    old, _ = await hall.create(2)
    if used:
        await hall.spend(old.code, "phone")
    new = (await hall.rule(issue_code=1)).code
    with refused("ENTRY_CODE_NOT_FOUND"):
        await hall.spend(old.code, "phone")
    assert (await hall.spend(new.code)).name == "Player 1"


async def test_only_the_first_code_to_be_used_opens_more_than_the_seat(hall):
    await hall.create(2)
    for seat_only in (False, True, True):
        await hall.rule(issue_code=1)
        code = (await hall.rule(issue_code=1)).code.code
        assert [(await hall.spend(code, "phone")).seat_only for _ in range(2)] == [seat_only] * 2


async def test_no_code_works_once_the_tournament_is_over(hall):
    code, _ = await hall.create(2)
    await hall.rule(cancel={})
    with refused("ENTRY_CODE_NOT_FOUND"):
        await hall.spend(code.code)


async def test_deleting_an_account_withdraws_it_and_erases_its_name(hall, store):
    await hall.create(2)
    ada = hall.visitor()
    await deliver(hall.replica, ended(ada.id, hall.organiser.id))
    await hall.ask(api.RegisterForTournamentRequest, ada, name="Ada Quill")
    await hall.rule(issue_code=3, reason="Ada Quill lost her phone.")
    [held] = (await ada.ask(internal.ExportPlayerDataRequest(player_id=ada.id))).tournaments
    assert [line.name for line in held.entrants] == ["Ada Quill"]

    await ada.ask(internal.ErasePlayerDataRequest(player_id=ada.id))
    line = (await hall.view()).entrants[-1]
    assert (line.name, line.status) == ("", view.ENTRANT_STATUS_DROPPED)
    assert (held.entrants[0].rating, line.HasField("rating")) == (1566, False)
    assert b"Quill" not in (await hall.ask(api.ExportTournamentRequest)).SerializeToString()
