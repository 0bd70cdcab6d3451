"""A judge puts things right, and the games follow."""

from brewhouse.v1 import tournament_pb2 as api
from brewhouse.v1.log_pb2 import END_REASON_CALLED_OFF
from brewhouse.v1.tournament_view_pb2 import TOURNAMENT_PHASE_FINISHED
from tests.matchmaking.harness import deliver, ended, finish_rebuilds, refused
from tests.matchmaking.tournaments.hall import seating


async def preview(hall, who=None):
    return (await hall.ask(api.GetTournamentRoundRequest, who, preview=True)).round


async def are_called_off(hall, tables):
    games = [await hall.replica.engine.find(table.game_id) for table in tables]
    return [game.result.reason == END_REASON_CALLED_OFF for game in games]


async def test_a_held_round_is_paired_as_it_was_previewed(hall):
    await hall.create(6, cardboard=True, table_size=2)
    await hall.ask(api.StartRoundRequest, round=1, hold=True)
    assert (await hall.after()).awaits_judge
    with refused("TOURNAMENT_FORBIDDEN"):
        await preview(hall, hall.visitor())
    assert seating(await preview(hall)) == seating((await hall.start_round()).round)


async def test_a_round_can_be_seated_by_hand_beforehand(hall):
    await hall.create(4, cardboard=True, table_size=2)
    await hall.ask(api.StartRoundRequest, round=1, hold=True)
    await hall.rule(reseat={"round": 1, "tables": [{"entrants": [4, 2, 1]}], "byes": [3]})
    assert seating(await preview(hall)) == seating((await hall.start_round()).round) == [[4, 2, 1]]


async def test_reseating_replaces_only_the_games_of_the_tables_that_change(hall):
    await hall.create(6, table_size=2)
    before = (await hall.start_round()).round
    kept, (a, b), (c, d) = seating(before)
    tables = [{"entrants": seats} for seats in (kept, [a, c], [b, d])]
    after = (await hall.rule(reseat={"round": 1, "tables": tables})).tournament.round
    assert await are_called_off(hall, before.tables) == [False, True, True]
    assert await are_called_off(hall, after.tables) == [False] * 3


async def test_an_unpaired_round_loses_its_games_and_waits_for_the_word(hall):
    await hall.create(4, table_size=2)
    before = (await hall.start_round()).round
    await hall.rule(unpair={"round": 1})
    assert (await hall.after(3600)).round_number == 0
    await hall.rule(drop=4)
    after = (await hall.start_round()).round
    assert await are_called_off(hall, [*before.tables, *after.tables]) == [True, True, False]


async def test_finishing_early_waits_for_the_round_and_can_be_taken_back(hall):
    await hall.create(2, rounds=5)
    await hall.start_round()
    finish = await hall.rule(finish={})
    assert (await hall.after()).phase != TOURNAMENT_PHASE_FINISHED
    await hall.finish_round()
    assert (await hall.after()).phase == TOURNAMENT_PHASE_FINISHED
    await hall.revert(finish)
    assert (await hall.after()).round_number == 2


async def test_a_rename_and_its_revert_never_give_two_entrants_one_name(hall):
    await hall.create(2)
    with refused("ENTRANT_NAME_TAKEN"):
        await hall.rule(rename={"entrant": 1}, name="player 2")
    renaming = await hall.rule(rename={"entrant": 1}, name="Ada")
    await hall.rule(rename={"entrant": 2}, name="Player 1")
    with refused("ENTRANT_NAME_TAKEN"):
        await hall.revert(renaming)


async def test_a_new_order_keeps_the_scores_however_often_it_is_sent(hall):
    await hall.create(2, rounds=1)
    [table] = (await hall.start_round()).round.tables
    await hall.finish_round()
    placings = [{"entrant": s.entrant, "rank": r} for s, r in zip(table.seats, (2, 1), strict=True)]
    for _ in range(2):
        await hall.rule(set_result={"round": 1, "table": 1, "placings": placings}, request_id="r")
    seats = (await hall.view()).round.tables[0].seats
    assert [(seat.rank, seat.score) for seat in seats] == [(2, 50), (1, 49)]


async def test_a_reverted_drop_is_paired_again(hall):
    await hall.create(3, cardboard=True, table_size=3, manual_rounds=True)
    await hall.set_result(1, *(await hall.start_round()).round.tables, 1, 2, 3)
    await hall.revert(await hall.rule(drop=2))
    assert sorted(*seating((await hall.start_round(2)).round)) == [1, 2, 3]


async def test_standings_and_ratings_follow_each_revert(hall):
    await hall.create(2, rounds=2, manual_rounds=True, game={"rated": True})
    [table] = (await hall.start_round()).round.tables
    players = [seat.player_id for seat in table.seats]
    news = ended(*players)
    news.game.game_id = table.game_id
    await deliver(hall.replica, news)
    await hall.finish_round()

    async def outcome():
        view = await hall.after()
        await finish_rebuilds(hall.replica)
        ratings = await hall.replica.ratings.of(players)
        return list(view.entrants), [rating.value for rating in ratings]

    as_played = await outcome()
    assert as_played[1] == [1566, 1434]
    for rule, ratings in (
        (lambda: hall.rule(disqualify=table.seats[0].entrant), [1434, 1566]),
        (lambda: hall.set_result(1, table, 2, 1), [1434, 1566]),
        (lambda: hall.rule(replay={"round": 1, "table": 1}), [1500, 1500]),
        (lambda: hall.rule(unpair={"round": 1}), [1500, 1500]),
    ):
        ruling = await rule()
        assert (await outcome())[1] == ratings
        await hall.revert(ruling)
        assert await outcome() == as_played

    await hall.replica.ratings.void(table.game_id)
    await hall.revert(await hall.rule(replay={"round": 1, "table": 1}))
    assert (await outcome())[1] == [1500, 1500]
