"""What keeps one caller's work from falling on the others."""

import asyncio
from collections import Counter

import pytest

from brewhouse.v1.app_pb2 import CreateAppKeyRequest, RegisterAppRequest
from brewhouse.v1.game_pb2 import (
    CreateSandboxGameRequest,
    GetGameRequest,
    JoinGameRequest,
    ListEntriesRequest,
)
from brewhouse.v1.matchmaking_pb2 import CreateTicketRequest
from brewhouse.v1.notice_pb2 import WatchNoticesRequest
from brewhouse.v1.player_pb2 import GetAccountRequest, ReportPlayerRequest
from brewhouse.v1.table_pb2 import CreateBotGameRequest, CreateTableRequest
from tests.gateway.limits.test_through_the_gateway import new_address
from tests.gateway.stage import private_game, token


async def test_a_flood_of_costly_reads_is_cut_short_and_refuses_nobodys_move(cast, limited):
    wire = await limited(costly_work_per_second=1)
    reader, stranger = await cast.player(), await cast.player()
    games = {player: await private_game(player) for player in (reader, stranger)}
    read = ListEntriesRequest(game_id=games[reader], include_text=True)
    flood = [asyncio.create_task(wire.ask(read, token(reader))) for _ in range(40)]
    try:
        refusal = None
        for answer in asyncio.as_completed(flood):
            if (refusal := await answer).reason:
                break
        assert (refusal.reason, refusal.retry_seconds) == ("RATE_LIMITED", 1)
        for player, game_id in games.items():
            await wire.value(JoinGameRequest(game_id=game_id, entropy=bytes(16)), token(player))
        read.game_id = games[stranger]
        await wire.value(read, token(stranger))
        assert sum(call.done() and call.result().code == "OK" for call in flood) < 10
    finally:
        for call in flood:
            call.cancel()


async def test_costly_reads_one_after_another_are_slowed_and_never_refused(cast, limited):
    wire, player = await limited(costly_work_per_second=500), await cast.player()
    read = ListEntriesRequest(game_id=await private_game(player), include_text=True)
    for _ in range(50):
        await wire.value(read, token(player))


@pytest.mark.parametrize(("at_version", "allowed"), [(0, 12), (1, 4)])
async def test_a_call_counts_in_the_rate_for_what_it_costs(cast, limited, at_version, allowed):
    wire, player = await limited(player_calls_per_minute=40), await cast.player()
    read = GetGameRequest(game_id=await private_game(player), at_version=at_version)
    codes = Counter([(await wire.ask(read, token(player))).code for _ in range(12)])
    assert codes["OK"] == allowed


async def test_creating_is_limited_by_player_and_address_under_parallel_calls(cast, limited):
    wire = await limited(player_creations_per_hour=3, address_creations_per_hour=5)
    hall, ada, bo = new_address(), token(await cast.player()), token(await cast.player())
    for player, allowed in ((ada, 3), (bo, 2)):
        requests = [CreateSandboxGameRequest(request_id=str(number)) for number in range(8)]
        calls = [wire.ask(request, player, headers=hall) for request in requests]
        reasons = Counter(answer.reason for answer in await asyncio.gather(*calls))
        assert reasons == {"": allowed, "RATE_LIMITED": 8 - allowed}
    for request in (CreateBotGameRequest(), CreateTableRequest(), CreateTicketRequest()):
        assert (await wire.ask(request, ada, headers=new_address())).reason == "RATE_LIMITED"
    await wire.value(GetAccountRequest(), ada, headers=hall)


async def test_parallel_calls_pass_no_limit_on_apps_keys_reports_or_streams(cast, limited):
    wire, player, other = await limited(player_streams=5), await cast.player(), await cast.player()
    app_id = (await player.app.register_app(display_name="App")).app.id

    async def accepted(request, count):
        calls = [wire.open(request, token(player), headers=new_address()) for _ in range(count)]
        answers = await asyncio.gather(*map(anext, calls))
        for call in calls:
            await call.aclose()
        return sum(answer.code == "OK" for answer in answers)

    assert await accepted(RegisterAppRequest(display_name="App"), 20) == 9
    assert await accepted(CreateAppKeyRequest(app_id=app_id), 20) == 9
    assert await accepted(ReportPlayerRequest(player_id=other.player_id), 40) == 30
    assert await accepted(WatchNoticesRequest(), 20) == 5
    await player.player.delete_account()
