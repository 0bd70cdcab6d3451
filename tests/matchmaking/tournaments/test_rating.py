from brewhouse.v1.history_pb2 import ListChangesRequest
from brewhouse.v1.tournament_pb2 import ListTournamentsRequest
from brewhouse_matchmaking import keys
from tests.matchmaking.harness import deliver, ended, finish_rebuilds


async def test_a_ruling_that_was_stored_without_a_rating_is_rated(hall, matchmaking, store):
    await hall.create(2, rounds=1, game={"rated": True})
    [table] = (await hall.start_round()).round.tables
    await hall.finish_round()
    await hall.rule(disqualify=table.seats[0].entrant)
    await store.call("DEL", keys.RULINGS)
    ids = [seat.player_id for seat in table.seats]
    news = ended(*ids)
    news.game.game_id = table.game_id
    await deliver(matchmaking, news)
    assert [rating.value for rating in await matchmaking.ratings.of(ids)] == [1566, 1434]

    assert [await hall.replica.upgrade_tournament() for _ in range(2)] == [True, False]
    await finish_rebuilds(matchmaking)
    assert [rating.value for rating in await matchmaking.ratings.of(ids)] == [1434, 1566]
    await deliver(matchmaking)
    assert (await hall.organiser.ask(ListChangesRequest())).changes[-1].game.overruled


async def test_an_earlier_releases_tournament_joins_its_organisers_list(hall, store):
    await hall.create()
    await store.call("DEL", keys.tournaments_by(hall.organiser.id))
    await hall.replica.upgrade_tournament()
    [listed] = (await hall.organiser.ask(ListTournamentsRequest(mine=True))).tournaments
    assert listed.id == hall.id
