import pytest

from brewhouse.ids import new_id
from brewhouse.internal.v1.gateway_pb2 import StoredAccount
from brewhouse.v1.admin_pb2 import CloseReportRequest, ListReportsRequest
from brewhouse.v1.game_pb2 import PHASE_OVER
from brewhouse.v1.player_pb2 import ROLE_ADMIN, ROLE_ORGANISER, ROLE_PLAYER, ReportPlayerRequest
from brewhouse_gateway.admin.acts import AdminActs
from brewhouse_gateway.admin.reports import Reports
from brewhouse_gateway.players.accounts import Accounts
from tests.gateway.stage import private_game
from tests.gateway.wire import refused


@pytest.fixture
async def admin(cast):
    return await cast.player(role=ROLE_ADMIN)


async def test_a_role_comes_and_goes_with_no_new_token(cast, admin):
    player = await cast.player()
    await admin.admin.set_role(player_id=player.player_id, role=ROLE_ADMIN)
    staff = (await player.admin.list_staff()).accounts
    assert player.player_id in {account.player.id for account in staff}
    await admin.admin.set_role(player_id=player.player_id, role=ROLE_PLAYER)
    with refused("ROLE_REQUIRED"):
        await player.admin.list_staff()
    staff = (await admin.admin.list_staff()).accounts
    assert player.player_id not in {account.player.id for account in staff}
    with refused("NOT_ON_YOURSELF"):
        await admin.admin.set_role(player_id=admin.player_id, role=ROLE_ORGANISER)


async def test_a_ban_leaves_nobody_waiting_for_the_player_and_can_be_lifted(cast, admin):
    player = await cast.player()
    game_id = await private_game(player)
    ticket = (await player.matchmaking.create_ticket(player_counts=[4])).ticket
    await admin.admin.ban_player(player_id=player.player_id, reason="Collusion")
    with refused("ACCOUNT_BANNED") as caught:
        await player.game.list_my_games()
    assert "Collusion" in str(caught.value)

    await admin.admin.unban_player(player_id=player.player_id)
    assert (await player.game.get_game(game_id=game_id)).game.phase == PHASE_OVER
    assert (await player.matchmaking.get_ticket(ticket_id=ticket.id)).ticket.state != ticket.state


async def test_a_ban_reaches_matchmaking_and_so_does_its_lifting(cast, admin):
    player, rival = await cast.player(), await cast.player()
    table = (await player.table.create_table(seat_count=2, start_when_full=True)).table
    game_id = (await rival.table.join_table(table_id=table.id)).table.game_id

    await admin.admin.ban_player(player_id=player.player_id, reason="Collusion")
    with refused("NO_REMATCH") as caught:
        await rival.table.rematch(game_id=game_id)
    assert "no longer here" in str(caught.value)
    await admin.admin.unban_player(player_id=player.player_id)
    assert (await rival.table.rematch(game_id=game_id)).table.rematch_of_game_id == game_id


async def test_acts_are_recorded_whichever_service_does_them(cast, admin):
    game_id = await private_game(await cast.player())
    await admin.game_admin.call_off_game(game_id=game_id)
    await admin.rating.rebuild_ratings(request_id=game_id)
    await admin.admin.list_reports()
    with refused("PLAYER_NOT_FOUND"):
        await admin.admin.unban_player(player_id="nobody")
    acts = (await admin.admin.list_admin_acts()).acts[:3]
    assert {act.admin_id for act in acts} == {admin.player_id}
    assert [(act.method, act.request, act.outcome) for act in acts] == [
        ("AdminService.UnbanPlayer", 'player_id: "nobody"', "PLAYER_NOT_FOUND"),
        ("RatingService.RebuildRatings", f'request_id: "{game_id}"', "OK"),
        ("GameAdminService.CallOffGame", f'game_id: "{game_id}"', "OK"),
    ]


async def test_an_act_is_on_record_before_it_is_done_and_pages_miss_none(store, clock):
    acts = AdminActs(store, clock)
    assert await acts.page("") == ([], "")
    for number in range(1, 100 + 2):
        async with acts.recording("admin", CloseReportRequest(report_id=str(number))):
            if number == 1:
                assert [act.outcome for act in (await acts.page(""))[0]] == [""]
    first, token = await acts.page("")
    second, end = await acts.page(token)
    assert [act.number for act in first + second] == list(range(100 + 1, 0, -1))
    assert (second[0].request, end) == ('report_id: "1"', "")


async def test_reports_are_filed_once_and_paged_while_they_are_being_closed(store, clock):
    accounts, player_id = Accounts(store), new_id()
    reports = Reports(store, clock, accounts)
    await accounts.stored.add(player_id, StoredAccount(id=player_id, display_name="Rude"))
    requests = [ReportPlayerRequest(player_id=player_id, request_id=str(n)) for n in range(100 + 1)]
    ids = [await reports.file("reporter", request) for request in requests]
    await accounts.rename(player_id, "Polite")

    first, token = await reports.page(ListReportsRequest())
    await reports.close(ids[0])
    assert await reports.file("reporter", requests[0]) == ids[0]
    second, end = await reports.page(ListReportsRequest(page_token=token))
    assert ([report.id for report in first + second], end) == (ids, "")
    assert (await reports.page(ListReportsRequest()))[0][0].id == ids[1]
    oldest = (await reports.page(ListReportsRequest(player_id=player_id)))[0][0]
    assert (oldest.closed, oldest.player.display_name) == (True, "Rude")


async def test_open_reports_outlast_a_banned_account_without_its_name(store, clock):
    accounts, player_id = Accounts(store), new_id()
    reports = Reports(store, clock, accounts)
    account = StoredAccount(id=player_id, display_name="Rude", ban_reason="Collusion")
    await accounts.stored.add(player_id, account)
    requests = [ReportPlayerRequest(player_id=player_id, request_id=each) for each in "ab"]
    closed, still_open = [await reports.file("reporter", request) for request in requests]
    await reports.close(closed)

    async def everything():
        listed, _ = await reports.page(ListReportsRequest(include_closed=True))
        return [(report.id, report.player.id, report.player.display_name) for report in listed]

    await reports.erase(player_id)
    bare = StoredAccount(id=player_id, deleted=True)
    await accounts.stored.change(player_id, lambda rest: rest.CopyFrom(bare))
    await reports.erase(player_id)
    assert await everything() == [(still_open, player_id, "")]
    await reports.close(still_open)
    assert await everything() == []
