from contextlib import aclosing

import pytest

from brewhouse.client import CallError
from brewhouse.v1.history_pb2 import WatchFinishedGamesRequest
from brewhouse.v1.player_pb2 import ROLE_ADMIN, ROLE_ORGANISER, ROLE_PLAYER
from tests.gateway.stage import private_game, token
from tests.gateway.wire import refused
from tests.support.waiting import wait_until


class Event:
    def __init__(self, cast, judge, tournament_id):
        self.cast, self.judge, self.id = cast, judge, tournament_id

    async def enter_with(self, code, **fields):
        device = self.cast.client()
        reply = await device.player.sign_in_with_entry_code(entry_code=code, **fields)
        assert reply.tournament_id == self.id
        device.adopt(reply)
        return device

    async def enter_with_a_new_code(self, entrant):
        ruling = {"issue_code": entrant}
        await self.judge.tournament.make_ruling(tournament_id=self.id, ruling=ruling, reason="Lost")
        codes = (await self.judge.tournament.list_entry_codes(tournament_id=self.id)).codes
        return await self.enter_with(next(each.code for each in codes if each.entrant == entrant))

    async def add_to_roster(self, name):
        reply = await self.judge.tournament.import_roster(
            tournament_id=self.id, rows=[{"name": name}]
        )
        return reply.codes[0]


@pytest.fixture
async def event(cast):
    judge = await cast.player(role=ROLE_ORGANISER)
    created = await judge.tournament.create_tournament(name="Cup", settings={"table_size": 2})
    yield Event(cast, judge, created.tournament.id)
    await judge.tournament.make_ruling(
        tournament_id=created.tournament.id, ruling={"cancel": {}}, reason="Over"
    )


async def test_a_code_makes_a_roster_player_once_and_a_new_code_opens_only_their_seat(event):
    issued = await event.add_to_roster("Åsa Ek")
    await event.enter_with(issued.code, request_id="lost reply")
    phone = await event.enter_with(issued.code, request_id="lost reply")
    assert (await phone.player.get_account()).account.player.display_name == "Åsa Ek"
    with refused("ENTRY_CODE_NOT_FOUND"):
        await event.enter_with(issued.code)

    spare = await event.enter_with_a_new_code(issued.entrant)
    assert spare.player_id == phone.player_id
    for attempt in (spare.player.export_my_data, spare.app.register_app):
        with refused("TOURNAMENT_ONLY"):
            await attempt()
    with refused("GAME_NOT_FOUND"):
        await spare.game.get_game(game_id=await private_game(phone))
    await phone.player.rename_player(display_name="Åsa")


async def test_a_code_gives_a_judge_nothing_of_a_players_own_account_but_the_seat(cast, event):
    victim = await cast.player(role=ROLE_ADMIN)
    own_game = await private_game(victim)
    await victim.tournament.register_for_tournament(tournament_id=event.id, name="Ada")
    await event.add_to_roster("Bo")
    earlier = await event.enter_with_a_new_code(1)
    device = await event.enter_with_a_new_code(1)
    assert device.player_id == victim.player_id
    assert (await device.player.get_account()).account.role == ROLE_PLAYER

    for attempt in (
        device.player.delete_account,
        device.player.export_my_data,
        device.app.list_apps,
        lambda: device.player.sign_out(all_devices=True),
        lambda: device.game.resign_game(game_id=own_game),
        lambda: device.matchmaking.create_ticket(player_counts=[2]),
        lambda: device.tournament.list_entry_codes(tournament_id=event.id),
        lambda: device.tournament.check_in(tournament_id=own_game),
    ):
        with refused("TOURNAMENT_ONLY"):
            await attempt()
    with refused("ROLE_REQUIRED"):
        await device.admin.list_staff()
    with refused("GAME_NOT_FOUND"):
        await device.game.get_game(game_id=own_game)
    with refused("REFRESH_TOKEN_INVALID"):
        await earlier.player.get_account()
    await victim.admin.list_staff()

    async def joined():
        view = (await device.tournament.get_tournament(tournament_id=event.id)).tournament
        return await device.game.join_game(game_id=view.your_game_id, entropy=bytes(16))

    await event.judge.tournament.start_round(tournament_id=event.id, round=1)
    game = (await wait_until(joined, ignoring=CallError)).game
    assert game.HasField("your_seat")
    assert [each.id for each in (await device.game.list_my_games()).games] == [game.id]
    assert {each.id for each in (await victim.game.list_my_games()).games} == {game.id, own_game}


async def test_a_confined_device_has_no_more_streams_than_its_player(cast, event, extra_gateway):
    player = await cast.player()
    await player.tournament.register_for_tournament(tournament_id=event.id, name="Ada")
    device = token(await event.enter_with_a_new_code(1))
    wire = (await extra_gateway(rate_limits=True, player_streams=1)).wire
    as_a_stranger = WatchFinishedGamesRequest()
    async with aclosing(wire.open(as_a_stranger, device)) as first:
        assert (await anext(first)).code == "OK"
        assert (await wire.ask(as_a_stranger, device)).reason == "TOO_MANY_STREAMS"
