"""Who is told of what. The topics that the clock brings are in test_schedule.py."""

from brewhouse.internal.v1.engine_pb2 import GameNews
from brewhouse.v1 import tournament_pb2 as api
from brewhouse.v1.log_pb2 import END_REASON_CALLED_OFF
from tests.matchmaking.tournaments.hall import ids, seating


async def with_a_judge(hall, players, **settings):
    await hall.create(**settings)
    judge = hall.visitor()
    await hall.ask(api.NameJudgesRequest, player_ids=[judge.id])
    return judge, await hall.register(players)


async def test_a_place_from_the_waiting_list(hall):
    await hall.create(max_players=2)
    ada, _, cy, _ = await hall.register(4)
    await hall.ask(api.WithdrawFromTournamentRequest, ada)
    assert await hall.told() == {"place_given": ids(cy)}


async def test_a_table_that_needs_a_judge(hall):
    judge, _ = await with_a_judge(hall, 2)
    [table] = (await hall.start_round()).round.tables
    await hall.told()
    news = GameNews(game={"game_id": table.game_id, "tournament_id": hall.id})
    news.ended.result.reason = END_REASON_CALLED_OFF
    await hall.replica.recorder.on_game_news(news.SerializeToString())
    assert await hall.told() == {"needs_ruling": ids(judge, hall.organiser)}


async def test_a_complete_round_a_changed_result_and_the_finish(hall):
    judge, players = await with_a_judge(hall, 2, rounds=2, manual_rounds=True)
    [table] = (await hall.start_round()).round.tables
    await hall.told()
    await hall.finish_round()
    assert await hall.told() == {"round_complete": ids(judge, hall.organiser)}
    ruling = await hall.set_result(1, table, 2, 1)
    assert await hall.told() == {"result_changed": ids(judge, *players)}
    await hall.revert(ruling)
    assert await hall.told() == {"result_changed": ids(judge, *players)}
    await hall.rule(finish={})
    assert await hall.told() == {"finished": ids(judge, hall.organiser, *players)}


async def test_a_round_that_is_taken_back_and_a_cancellation(hall):
    judge, players = await with_a_judge(hall, 3, cardboard=True, table_size=2)
    await hall.start_round()
    await hall.told()
    unpairing = await hall.rule(unpair={"round": 1})
    assert await hall.told() == {"unpaired": ids(*players)}
    await hall.revert(unpairing)
    assert await hall.told() == {"pairing": ids(*players)}
    await hall.rule(cancel={})
    assert await hall.told() == {"cancelled": ids(judge, *players)}


async def test_a_reseating_tells_the_new_table_and_the_new_bye(hall):
    await hall.create(cardboard=True, table_size=2)
    players = await hall.register(5)
    round_ = (await hall.start_round()).round
    kept, (stays, rests) = seating(round_)
    tables = [{"entrants": kept}, {"entrants": [stays, round_.byes[0].entrant]}]
    moved = ids(*players) - ids(*(players[number - 1] for number in kept))
    await hall.told()
    reseating = await hall.rule(reseat={"round": 1, "tables": tables, "byes": [rests]})
    assert await hall.told() == {"pairing": moved}
    await hall.revert(reseating)
    assert await hall.told() == {"pairing": moved}
