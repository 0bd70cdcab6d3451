"""Edits, copies and co-organisers."""

import pytest

from brewhouse.internal.v1 import matchmaking_pb2 as internal
from brewhouse.v1 import tournament_pb2 as api
from tests.matchmaking.harness import refused
from tests.matchmaking.tournaments.hall import ids


async def listed(who, **fields):
    return [each.id for each in (await who.ask(api.ListTournamentsRequest(**fields))).tournaments]


async def with_a_co_organiser(hall, **settings):
    await hall.create(**settings)
    helper = hall.visitor()
    await hall.ask(api.NameJudgesRequest, player_ids=[helper.id], co_organisers=True)
    return helper


async def test_an_edit_changes_what_its_mask_names_and_no_more(hall):
    await hall.create(3, rounds=7, max_players=2)
    view = await hall.update(
        name="Spring Open", description=" Doors at 7.\nBring dice. ", max_players=0
    )
    assert (view.name, view.description) == ("Spring Open", "Doors at 7.\nBring dice.")
    assert (view.settings.rounds, view.player_count) == (7, 3)
    assert (await hall.update(rounds=2)).description == view.description


async def test_a_repeated_edit_undoes_no_later_one(hall):
    await hall.create()
    first = {"request_id": "r", "name": "First", "rounds": 2, "game": {"private": True}}
    await hall.update(**first)
    latest = await hall.update(name="Second", rounds=3)
    assert await hall.update(**first) == latest
    for other in ({"rounds": 5}, {"name": "Third"}, {"description": "More."}):
        with refused("BAD_REQUEST"):
            await hall.update(**first | other)


@pytest.mark.parametrize("paths", [[], ["phase"], ["settings.round"], ["settings.points.by_place"]])
async def test_a_mask_that_is_not_understood_is_refused(hall, paths):
    await hall.create()
    with refused("BAD_REQUEST"):
        await hall.ask(api.UpdateTournamentRequest, update_mask={"paths": paths})


@pytest.mark.parametrize("description", ["x" * 2001, "\x1b[2J"])
async def test_a_description_must_be_fit_to_show(hall, description):
    await hall.create()
    with refused("BAD_REQUEST"):
        await hall.update(description=description)


async def test_after_the_start_a_round_can_be_added_but_the_tables_stay(hall):
    await hall.create(2, rounds=1)
    await hall.start_round()
    with refused("TOURNAMENT_STATE") as refusal:
        await hall.update(table_size=3)
    assert "table_size" in refusal.value.message
    await hall.finish_round()
    await hall.after()
    await hall.update(rounds=2)
    assert (await hall.after()).round_number == 2


async def test_an_unlisted_event_is_listed_only_for_those_who_run_it(hall):
    helper = await with_a_co_organiser(hall, unlisted=True)
    assert await listed(hall.visitor()) == await listed(hall.visitor(), mine=True) == []
    assert await listed(helper, mine=True) == await listed(hall.organiser, mine=True) == [hall.id]
    for unlisted in (False, True):
        await hall.update(unlisted=unlisted)
        assert await listed(helper) == [hall.id] * (not unlisted)
    await hall.ask(api.NameJudgesRequest, co_organisers=True)
    assert await listed(helper, mine=True) == []


async def test_a_co_organiser_edits_and_names_judges_and_a_judge_does_neither(hall):
    helper, judge = await with_a_co_organiser(hall), hall.visitor()
    assert (await hall.update(helper, rounds=2)).you_organise
    await hall.ask(api.NameJudgesRequest, helper, player_ids=[judge.id])
    with refused("TOURNAMENT_FORBIDDEN"):
        await hall.ask(api.NameJudgesRequest, helper, player_ids=[judge.id], co_organisers=True)
    with refused("TOURNAMENT_FORBIDDEN"):
        await hall.update(judge, rounds=3)
    with refused("TOURNAMENT_FORBIDDEN"):
        await hall.ask(api.NameJudgesRequest, judge)


async def test_a_copy_has_the_settings_the_staff_and_the_guests_but_no_entrants(hall, turned_clock):
    helper = await with_a_co_organiser(hall, players=2, rounds=7, invitation_only=True)
    guest = hall.visitor()
    await hall.ask(api.InviteToTournamentRequest, player_ids=[guest.id])
    original = await hall.update(description="Every Tuesday.")
    await hall.told()

    next_week = {"start_time_ms": turned_clock() + 7 * 86_400_000}
    request = api.CreateTournamentRequest(copy_of_tournament_id=hall.id, settings=next_week)
    with refused("TOURNAMENT_FORBIDDEN"):
        await hall.visitor(organiser=True).ask(request)
    copy, again = [(await hall.organiser.ask(request)).tournament for _ in range(2)]
    original.settings.start_time_ms = next_week["start_time_ms"]
    assert (copy.name, copy.description) == ("Open", "Every Tuesday.")
    assert (copy.settings, copy.co_organiser_ids) == (original.settings, [helper.id])
    assert (copy, copy.player_count) == (again, 0)
    hall.id = copy.id
    assert await hall.told() == {"tournament_invitation": ids(guest)}


async def test_what_a_co_organiser_wrote_is_exported_and_erased_with_their_account(hall):
    helper = await with_a_co_organiser(hall)
    await hall.update(description="Doors at 7.")
    await hall.update(helper, description="Ring Quill on 555 0100.")
    await hall.update(rounds=2)
    for who in (helper, hall.organiser):
        [held] = (await who.ask(internal.ExportPlayerDataRequest(player_id=who.id))).tournaments
        assert "Quill" in held.description

    await helper.ask(internal.ErasePlayerDataRequest(player_id=helper.id))
    exported = (await hall.ask(api.ExportTournamentRequest)).SerializeToString()
    assert (b"Quill" in exported, b"Doors" in exported) == (False, True)
    assert (await hall.view()).description == ""


async def test_every_name_that_an_entrant_had_is_erased_with_their_account(hall):
    await hall.create()
    ada = hall.visitor()
    await hall.ask(api.RegisterForTournamentRequest, ada, name="Ada Quil")
    await hall.rule(rename={"entrant": 1}, name="Ada Quill")
    wrong = await hall.rule(rename={"entrant": 1}, name="Bo Quill")
    await hall.rule(revert={"version": wrong.record.version}, reason="That was Ada Quill.")
    assert (await hall.view()).entrants[0].name == "Ada Quill"
    await ada.ask(internal.ErasePlayerDataRequest(player_id=ada.id))
    assert b"Quil" not in (await hall.ask(api.ExportTournamentRequest)).SerializeToString()
    with refused("TOURNAMENT_STATE"):
        await hall.rule(rename={"entrant": 1}, name="Ada Quill")
