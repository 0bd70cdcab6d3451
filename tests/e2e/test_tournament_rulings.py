"""What a judge's rulings do to real games."""

import asyncio
from contextlib import aclosing

import pytest
from grpc import StatusCode

from brewhouse.client import CallError
from brewhouse.record import download_record, read_records, verify
from brewhouse.tournament.audit import audit_archive
from brewhouse.v1 import log_pb2
from brewhouse_matchmaking.ratings.skill import Skill, after_game
from brewhouse_matchmaking.ratings.turn_order import WIN_SHARES
from tests.support.waiting import wait_until
from tests.tournament.event import Event


@pytest.fixture
async def event(stack):
    async with Event(stack) as event:
        yield event


async def one_table(event, players=2, **settings):
    await event.create(rounds=1, **settings)
    await event.enter_roster(players)
    [table] = await event.start_round()
    return table


async def refusal(call):
    with pytest.raises(CallError) as refused:
        await call
    return refused.value.code


async def test_each_player_is_told_their_table(event):
    table = await one_table(event)
    async with aclosing(event.players[2].notice.watch_notices()) as notices:
        async for message in notices:
            if message.notice.HasField("pairing"):
                break
    pairing = message.notice.pairing
    assert (pairing.tournament_id, pairing.table, pairing.game_id) == (event.id, 1, table.game_id)


async def test_a_pause_and_added_time_stop_and_move_the_clocks_and_verify(event, tmp_path):
    table = await one_table(event)
    await event.rule(pause={})
    assert (await event.game(table)).clocks.deadline_time_ms == 0
    await event.join(table)
    before = (await event.game(table)).clocks
    assert (before.paused, before.deadline_time_ms) == (True, 0)

    await event.rule(add_time={"table": 1, "entrant": table.seats[1].entrant, "seconds": 90})
    after = (await event.game(table)).clocks.time_left_ms
    assert [now - then for now, then in zip(after, before.time_left_ms, strict=True)] == [0, 90_000]
    await event.rule(resume={})
    assert (await event.game(table)).clocks.deadline_time_ms > 0

    await event.concede(table)
    await event.round_is_over()
    [record] = read_records(await download_record(event.organiser, table.game_id))
    commands = {entry.content.WhichOneof("command") for entry in record.entries}
    assert commands >= {"pause", "add_time", "resume"}
    findings = audit_archive(await event.save_archive(tmp_path / "event.zip"))
    assert (findings.problem, [game.sound for game in findings.games]) == ("", [True])


async def test_a_table_that_is_replayed_during_a_pause_starts_paused(event):
    voided = await one_table(event)
    await event.rule(pause={})
    [table] = (await event.rule(replay={"round": 1, "table": 1})).tournament.round.tables
    assert (await event.game(table)).clocks.paused
    assert (await event.game(voided)).result.reason == log_pb2.END_REASON_CALLED_OFF


async def test_a_new_code_opens_the_seat_on_another_device_in_mid_game(event):
    table = await one_table(event)
    await event.join(table)
    number = table.seats[1].entrant
    old = event.players[number]
    new = await event.use_code((await event.rule(issue_code=number)).code)
    assert (await new.game.get_game(game_id=table.game_id)).game.your_seat == 1
    assert (await old.player.export_my_data()).ByteSize()


async def test_a_code_for_a_players_own_account_opens_only_their_seat(event):
    await event.create(rounds=1)
    await event.enter_roster(1)
    owner = await event.guest("Ada")
    await owner.tournament.register_for_tournament(tournament_id=event.id, name="Ada")
    elsewhere = (await owner.game.create_sandbox_game()).game.id
    [table] = await event.start_round()

    lent = await event.use_code((await event.rule(issue_code=2)).code)
    assert (await lent.game.join_game(game_id=table.game_id, entropy=bytes(16))).receipt.version
    assert (
        await refusal(lent.player.rename_player(display_name="X")) is StatusCode.PERMISSION_DENIED
    )
    assert await refusal(lent.game.get_game(game_id=elsewhere)) is StatusCode.NOT_FOUND
    assert (await owner.player.get_account()).account.player.display_name == "Ada"


async def test_a_judge_sees_a_private_unfinished_game_but_not_its_seed(event):
    table = await one_table(event, game={"private": True})
    await event.join(table)
    judge = await event.guest()
    assert await refusal(judge.game.get_game(game_id=table.game_id)) is StatusCode.NOT_FOUND
    await event.calls.name_judges(tournament_id=event.id, player_ids=[judge.player_id])
    data = await download_record(judge, table.game_id)
    assert verify(data).verdict == "unfinished"
    assert next(read_records(data)).seed is None


async def test_a_voided_game_leaves_no_rating(event):
    table = await one_table(event, game={"rated": True})

    async def rated_games(expected):
        ids = [seat.player_id for seat in table.seats]
        ratings = (await event.organiser.rating.get_ratings(player_ids=ids)).ratings
        return [rating.game_count for rating in ratings] == [expected] * 2

    await event.join(table)
    await event.play_a_little(table)
    await event.concede(table)
    await event.round_is_over()
    await wait_until(lambda: rated_games(1))
    await event.rule(replay={"round": 1, "table": 1})
    await wait_until(lambda: rated_games(0))


async def ratings_become(event, table, expected):
    async def as_expected():
        ids = [seat.player_id for seat in table.seats]
        ratings = (await event.organiser.rating.get_ratings(player_ids=ids)).ratings
        return [rating.value for rating in ratings] == expected

    await wait_until(as_expected, f"ratings of {expected}")


def rated(*ranks):
    """Two newcomers' ratings after a game that the first of them started."""
    standings = [log_pb2.Standing(rank=rank) for rank in ranks]
    return [skill.value for skill in after_game([Skill()] * 2, standings, WIN_SHARES[2])]


def result(table, *ranks):
    seats = zip(table.seats, ranks, strict=True)
    placings = [{"entrant": seat.entrant, "rank": rank} for seat, rank in seats]
    return {"round": 1, "table": 1, "placings": placings}


@pytest.mark.slow
async def test_ratings_follow_rulings(event):
    table = await one_table(event, game={"rated": True})
    await event.join(table)
    await event.play_a_little(table)
    await event.concede(table)
    await ratings_become(event, table, rated(1, 2))
    for ruling, expected in (
        ({"set_result": result(table, 2, 1)}, rated(2, 1)),
        ({"set_result": result(table, 1, 0)}, rated(1, 2)),
        ({"disqualify": table.seats[0].entrant}, [rated(2, 1)[0], rated(1, 2)[1]]),
        ({"set_result": result(table, 1, 2)}, rated(2, 1)),
    ):
        await event.rule(**ruling)
        await ratings_become(event, table, expected)
    [game] = (await event.players[1].history.list_player_games()).games
    assert (game.overruled, [each.after for each in game.rating_changes]) == (True, rated(2, 1))


async def test_an_archive_leaves_out_a_game_whose_hands_are_still_secret(event, tmp_path):
    await event.join(await one_table(event))
    findings = audit_archive(await event.save_archive(tmp_path / "event.zip"))
    assert (findings.problem, findings.games) == ("", [])


async def test_a_disqualified_player_leaves_their_game_and_the_table_plays_on(event):
    table = await one_table(event, 3)
    await event.join(table)
    await event.rule(disqualify=table.seats[2].entrant)
    game = await event.game(table)
    assert [bool(seat.departure_reason) for seat in game.seats] == [False, False, True]
    assert not game.HasField("result")


@pytest.mark.parametrize("kind", ["cancel", "set_result"])
async def test_a_game_that_no_longer_matters_is_called_off(event, kind):
    table = await one_table(event)
    placings = [{"entrant": 1, "rank": 1}, {"entrant": 2, "rank": 2}]
    rulings = {"cancel": {}, "set_result": {"round": 1, "table": 1, "placings": placings}}
    await event.rule(**{kind: rulings[kind]})
    assert (await event.game(table)).result.reason == log_pb2.END_REASON_CALLED_OFF


async def test_a_table_where_nobody_comes_is_forfeited_by_all(event):
    await one_table(event, grace_seconds=1)
    [table] = (await event.round_is_over()).round.tables
    assert [(seat.forfeited, seat.points) for seat in table.seats] == [(True, 0)] * 2


async def test_withdrawing_after_the_pairing_forfeits_at_once_and_is_not_rated(event, tmp_path):
    table = await one_table(event, game={"rated": True}, grace_seconds=86_400)
    stays, leaves = (event.players[seat.entrant] for seat in table.seats)
    await stays.game.join_game(game_id=table.game_id, entropy=bytes(16))
    await leaves.tournament.withdraw_from_tournament(tournament_id=event.id)
    seats = (await event.round_is_over()).round.tables[0].seats
    assert [(seat.forfeited, seat.points) for seat in seats] == [(False, 3), (True, 0)]
    assert audit_archive(await event.save_archive(tmp_path / "event.zip")).problem == ""

    # Results are rated in order, so once a later game counts, this one has had its turn.
    later = await one_table(event, game={"rated": True})
    await event.join(later)
    await event.play_a_little(later)
    await event.concede(later)
    await ratings_become(event, later, rated(1, 2))
    await ratings_become(event, table, [1500, 1500])


async def test_a_call_of_time_ends_a_game_early_with_places_and_verifies(event, tmp_path):
    table = await one_table(event)
    await event.join(table)
    await event.play_a_little(table)
    await event.rule(call_time={"round": 1})
    ends = await asyncio.gather(*(one.play_out(table.game_id) for one in event.players.values()))
    assert ends[0].version < 60
    assert all(seat.rank for seat in (await event.round_is_over()).round.tables[0].seats)
    findings = audit_archive(await event.save_archive(tmp_path / "event.zip"))
    assert (findings.problem, [game.sound for game in findings.games]) == ("", [True])


async def test_a_game_that_a_wrong_drop_forfeited_is_played_after_a_revert_and_a_replay(event):
    table = await one_table(event)
    stays, wronged = (seat.entrant for seat in table.seats)
    await event.players[stays].game.join_game(game_id=table.game_id, entropy=bytes(16))
    drop = await event.rule(drop=wronged)
    await event.round_is_over()
    await event.rule(revert={"version": drop.record.version})
    [again] = (await event.rule(replay={"round": 1, "table": 1})).tournament.round.tables
    await event.join(again)
    assert not any(seat.departure_reason for seat in (await event.game(again)).seats)
