"""What a tournament does by the clock."""

import pytest
from prometheus_client import REGISTRY

from brewhouse.v1 import tournament_pb2 as api
from brewhouse.v1.tournament_view_pb2 import TOURNAMENT_PHASE_REGISTRATION
from tests.matchmaking.harness import refused
from tests.matchmaking.tournaments.hall import ids, seating

HOUR, DAY = 3600, 86_400
BY_POST = {"time_control": {"correspondence": {"days_per_turn": 3}}}


@pytest.fixture
def in_an_hour(turned_clock):
    return turned_clock() + HOUR * 1000


async def test_check_in_opens_and_the_event_starts_with_those_who_came(hall, in_an_hour):
    await hall.create(cardboard=True, start_time_ms=in_an_hour, check_in_seconds=600)
    ada, bo, cy = await hall.register(3)
    with refused("TOURNAMENT_STATE"):
        await hall.ask(api.CheckInRequest, ada)
    assert not (await hall.after(HOUR - 601)).check_in_open
    assert (await hall.after(1)).check_in_open
    assert await hall.told() == {"check_in_open": ids(ada, bo, cy, hall.organiser)}

    for player in (ada, bo):
        await hall.ask(api.CheckInRequest, player)
    view = await hall.after(599)
    assert (view.round_number, view.unchecked_count) == (0, 1)
    assert (await hall.after(1)).round_number == 1
    assert await hall.told() == {
        "started": ids(ada, bo, cy, hall.organiser),
        "place_lost": ids(cy),
        "pairing": ids(ada, bo),
    }


async def test_a_start_with_too_few_is_announced_and_waits_for_the_second(hall, in_an_hour):
    await hall.create(cardboard=True, start_time_ms=in_an_hour)
    [ada] = await hall.register(1)
    assert (await hall.after(HOUR)).phase == TOURNAMENT_PHASE_REGISTRATION
    assert await hall.told() == {"start_missed": ids(ada, hall.organiser)}
    await hall.register(1)
    assert (await hall.after()).round_number == 1


async def test_a_new_start_time_is_announced_and_kept(hall, in_an_hour):
    await hall.create(cardboard=True, start_time_ms=in_an_hour)
    players = await hall.register(2)
    await hall.update(start_time_ms=in_an_hour + HOUR * 1000)
    assert await hall.told() == {"rescheduled": ids(*players)}
    assert [(await hall.after(HOUR)).round_number for _ in range(2)] == [0, 1]


async def test_a_start_time_in_seconds_is_refused(hall, in_an_hour):
    with refused("BAD_REQUEST"):
        await hall.create(start_time_ms=in_an_hour // 1000)


async def test_latecomers_get_in_for_so_many_rounds_and_then_wait_for_a_judge(hall):
    await hall.create(2, cardboard=True, table_size=3, late_entry_rounds=1)
    [table] = (await hall.start_round()).round.tables
    await hall.register(1)
    await hall.set_result(1, table, 1, 2)
    assert sorted(*seating((await hall.after()).round)) == [1, 2, 3]

    await hall.told()
    [late] = await hall.register(1)
    assert await hall.told() == {"latecomer": ids(hall.organiser)}
    assert (await hall.statuses())[-1] == "waiting"
    await hall.rule(admit={"entrant": 4})
    assert await hall.told() == {"place_given": ids(late)}


async def test_checking_in_after_the_start_lets_a_player_in_while_latecomers_may(hall):
    await hall.create(cardboard=True, check_in_required=True, late_entry_rounds=1)
    *early, late = await hall.register(3)
    for player in early:
        await hall.ask(api.CheckInRequest, player)
    await hall.start_round()
    assert (await hall.statuses())[-1] == "absent"
    await hall.ask(api.CheckInRequest, late)
    assert (await hall.statuses())[-1] == "playing"


@pytest.mark.parametrize("was_waiting", [False, True])
async def test_checking_in_too_late_sends_a_player_to_a_judge_who_is_told_once(hall, was_waiting):
    await hall.create(cardboard=True, check_in_required=True, max_players=2)
    players = await hall.register(3)
    for player in players[: 2 + was_waiting]:
        await hall.ask(api.CheckInRequest, player)
    await hall.start_round()
    await hall.told()
    for news in ({"latecomer": ids(hall.organiser)}, {}):
        with refused("TOURNAMENT_STATE") as refusal:
            await hall.ask(api.CheckInRequest, players[2])
        assert "See a judge" in refusal.value.message
        assert await hall.told() == news
    await hall.ask(api.CheckInRequest, entrant=3)
    assert await hall.told() == {"place_given": ids(players[2])}


async def test_time_is_called_when_the_round_has_run_its_length_pauses_apart(hall):
    await hall.create(cardboard=True, table_size=2, round_seconds=HOUR)
    players = await hall.register(4)
    done, slow = (await hall.start_round()).round.tables
    await hall.set_result(1, done, 1, 2)
    await hall.after(HOUR - 60)
    await hall.rule(pause={})
    assert not (await hall.after(DAY)).round_end_time_ms
    await hall.rule(resume={})
    await hall.told()
    assert not (await hall.after(59)).round.tables[1].time_called
    assert [table.time_called for table in (await hall.after(1)).round.tables] == [False, True]
    assert await hall.told() == {"time_called": ids(*(players[s.entrant - 1] for s in slow.seats))}


async def test_a_correspondence_round_has_a_limit_that_a_judge_moves_by_days(hall, turned_clock):
    await hall.create(2, format="TOURNAMENT_FORMAT_LEAGUE", game=BY_POST, round_seconds=14 * DAY)
    [table] = (await hall.start_round()).round.tables

    async def deadlines():
        game = await hall.replica.engine.find(table.game_id)
        return (await hall.view()).round_end_time_ms, game.clocks.deadline_time_ms

    before = await deadlines()
    assert before[0] == turned_clock() + 14 * DAY * 1000
    added = await hall.rule(add_time={"table": 1, "seconds": 3 * DAY})
    assert "3 days" in added.record.summary
    assert await deadlines() == tuple(time_ms + 3 * DAY * 1000 for time_ms in before)
    await hall.revert(added)
    assert await deadlines() == before
    assert (await hall.after(14 * DAY)).round.tables[0].time_called


async def test_entries_and_the_delay_of_a_step_are_measured(hall, in_an_hour):
    def measured():
        entries = "brewhouse_tournament_entries_total"
        return [
            *(REGISTRY.get_sample_value(entries, {"kind": kind}) for kind in ("started", "drop")),
            REGISTRY.get_sample_value("brewhouse_tournament_step_delay_seconds_sum"),
        ]

    await hall.create(3, cardboard=True, start_time_ms=in_an_hour)
    await hall.rule(drop=1)
    await hall.stop_runner()
    before = measured()
    await hall.after(HOUR + 7)
    assert before[1] > 0
    assert [now - then for now, then in zip(measured(), before, strict=True)] == [
        1,
        0,
        pytest.approx(7),
    ]
