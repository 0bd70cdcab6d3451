import pytest

from brewhouse.v1 import tournament_pb2 as api
from brewhouse_matchmaking.tournaments import reading
from tests.matchmaking.harness import refused

JUDGES_CALLS = [
    (api.ImportRosterRequest, {"file": b"Name\nAnn\n"}),
    (api.ListEntryCodesRequest, {}),
    (api.StartRoundRequest, {"round": 1}),
    (api.CheckInRequest, {"entrant": 1}),
    (api.InviteToTournamentRequest, {"player_ids": ["a" * 24]}),
    (api.MakeRulingRequest, {"ruling": {"issue_code": 1}, "reason": "Why not."}),
    (api.NameJudgesRequest, {"player_ids": ["a" * 24]}),
]


async def test_another_tournaments_organiser_is_no_judge_here(hall):
    await hall.create(2)
    stranger, before = hall.visitor(organiser=True), await hall.view()
    for kind, fields in JUDGES_CALLS:
        with refused("TOURNAMENT_FORBIDDEN"):
            await hall.ask(kind, stranger, **fields)
    assert await hall.view() == before


async def test_only_judges_and_admins_read_reasons(hall):
    await hall.create(3)
    judge = hall.visitor()
    await hall.ask(api.NameJudgesRequest, player_ids=[judge.id])
    await hall.rule(judge, drop=2, reason="Feels\nunwell.")
    for who, may in ((judge, True), (hall.visitor(admin=True), True), (hall.visitor(), False)):
        [record] = (await hall.ask(api.ListRulingsRequest, who)).rulings
        assert (record.summary, record.judge_id) == ("Dropped Player 2 (#2).", judge.id)
        assert record.reason == ("Feels unwell." if may else "")
        export = await hall.ask(api.ExportTournamentRequest, who)
        assert (b"unwell" in export.SerializeToString()) == may
        assert (await hall.view(who)).you_judge == may


@pytest.mark.parametrize("reason", ["", " \n", "x" * 501, "\x1b[2J"])
async def test_a_ruling_needs_a_reason_that_can_be_shown(hall, reason):
    await hall.create(3)
    with refused("BAD_REQUEST"):
        await hall.rule(drop=1, reason=reason)


async def test_a_repeated_ruling_is_made_once(hall):
    await hall.create(2)
    first, again = [await hall.rule(admit={}, name="Late", request_id="r") for _ in range(2)]
    assert first == again
    assert (first.code.entrant, first.tournament.player_count) == (3, 3)
    with refused("BAD_REQUEST"):
        await hall.rule(drop=1, request_id="r")


async def test_a_judge_cannot_enter_somebody_elses_account(hall):
    await hall.create(2)
    victim = hall.visitor()
    reply = await hall.rule(admit={"newcomer": {"player_id": victim.id}}, name="Late")
    assert (await hall.spend(reply.code.code)).player_id != victim.id


async def test_a_leagues_later_rounds_can_be_read_beforehand(hall):
    await hall.create(9, format="TOURNAMENT_FORMAT_LEAGUE", table_size=3, cardboard=True)
    await hall.start_round()
    last = (await hall.ask(api.GetTournamentRoundRequest, round=4)).round
    assert (last.planned, len(last.tables)) == (True, 3)
    with refused("ROUND_NOT_PAIRED"):
        await hall.ask(api.GetTournamentRoundRequest, round=5)


async def test_a_watcher_sees_what_another_replica_did(hall):
    await hall.create(2)
    watcher = hall.visitor(hall.new_replica())
    async with watcher.watch(api.WatchTournamentRequest(tournament_id=hall.id)) as receive:
        assert (await receive()).tournament.player_count == 2
        await hall.rule(drop=1)
        assert (await receive()).tournament.player_count == 1


async def test_tournaments_are_listed_newest_first_in_pages(hall, turned_clock):
    made, listed, token = [], [], ""
    for _ in range(5):
        await hall.create()
        made.insert(0, hall.id)
        turned_clock.advance(1)
    for _ in range(3):
        page = await hall.visitor().ask(api.ListTournamentsRequest(page_size=2, page_token=token))
        listed += (each.id for each in page.tournaments)
        token = page.next_page_token
    assert (listed, token) == (made, "")


async def test_a_long_log_is_exported_in_pages_and_the_last_is_signed(hall, monkeypatch):
    monkeypatch.setattr(reading, "_EXPORT_PAGE_BYTES", 1)
    await hall.create(2)
    first = await hall.ask(api.ExportTournamentRequest)
    last = await hall.ask(api.ExportTournamentRequest, page_token=first.next_page_token)
    pages = [(p.entries[0].version, len(p.notes), p.HasField("signature")) for p in (first, last)]
    assert pages == [(1, 1, False), (2, 2, True)]


@pytest.mark.parametrize("tournament_id", ["", "a" * 24, "}:all"])
async def test_an_unknown_tournament_is_not_found(hall, tournament_id):
    with refused("TOURNAMENT_NOT_FOUND"):
        await hall.organiser.ask(api.StartRoundRequest(tournament_id=tournament_id, round=1))
