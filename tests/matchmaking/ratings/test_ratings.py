import asyncio
import random
import statistics
from collections import Counter

from brewhouse.ids import new_id
from brewhouse.v1 import rating_pb2 as api
from brewhouse.v1.log_pb2 import DEPARTURE_REASON_RESIGNED, END_REASON_LAST_SEAT_LEFT
from brewhouse_matchmaking import keys
from tests.matchmaking.harness import Player, deliver, ended, finish_rebuilds, refused
from tests.support.waiting import wait_until


def numbers(ratings):
    return [(rating.mu, rating.sigma, rating.game_count) for rating in ratings]


def ranks_of(values):
    order = sorted(values)
    return [order.index(value) for value in values]


async def rebuild(matchmaking, request_id=""):
    wanted = await matchmaking.store.call("GET", keys.WANTED_GENERATION)
    request = api.RebuildRatingsRequest(request_id=request_id)
    asking = asyncio.create_task(Player(matchmaking, admin=True).ask(request))

    async def asked():
        return (
            asking.done() or await matchmaking.store.call("GET", keys.WANTED_GENERATION) != wanted
        )

    await wait_until(asked)
    await finish_rebuilds(matchmaking)
    return await asking


async def whole_leaderboard(matchmaking, **options):
    rows, token = [], ""
    while True:
        page = await Player(matchmaking, "").ask(
            api.ListLeaderboardRequest(page_token=token, **options)
        )
        rows += page.rows
        if not (token := page.next_page_token):
            return rows


async def test_ratings_find_known_skill_and_a_rebuild_equals_them_after_double_delivery(
    matchmaking, new_replica
):
    chance = random.Random(5)
    skills = {new_id(): chance.gauss(0, 1) for _ in range(100)}
    games = []
    for _ in range(1200):
        # Luck counts as much as skill, and whole-number scores make some ties.
        seated = chance.sample(list(skills), chance.choice([2, 3, 4]))
        scores = [round(5 * chance.gauss(skills[player], 1)) for player in seated]
        games.append(ended(*seated, ranks=[1 + sum(s > own for s in scores) for own in scores]))
    other = new_replica()
    for first in range(0, len(games), 200):
        twice = [game.SerializeToString() for game in games[first : first + 200]] * 2
        chance.shuffle(twice)
        await asyncio.gather(
            *(chance.choice([matchmaking, other]).on_game_news(news) for news in twice)
        )
        await asyncio.gather(matchmaking.ratings.catch_up(), other.ratings.catch_up())

    live = await matchmaking.ratings.of(list(skills))
    board = await whole_leaderboard(matchmaking)
    counts = Counter()
    for game in await matchmaking.results.after(0, await matchmaking.results.count()):
        seated = [occupant.player_id for occupant in game.occupants]
        regulars = [player for player in seated if counts[player] >= 3]
        counts.update(player for player in seated if regulars != [player])
    assert await matchmaking.results.count() == 3 * len(games)  # Two starts and a result.
    assert {rating.player_id: rating.game_count for rating in live} == counts
    found, known = ranks_of([rating.mu for rating in live]), ranks_of(list(skills.values()))
    print(f"rank correlation: {statistics.correlation(found, known):.3f}")
    assert statistics.correlation(found, known) > 0.9

    report = await rebuild(matchmaking)
    assert (report.game_count, report.player_count, report.changed_count) == (1200, 100, 0)
    assert await matchmaking.ratings.of(list(skills)) == live
    assert await whole_leaderboard(matchmaking) == board


async def test_a_newcomer_starts_provisional_and_a_casual_game_changes_nothing(
    matchmaking, players
):
    await deliver(matchmaking, ended(players[0].id, players[1].id, rated=False))
    (rating,) = (await players[0].ask(api.GetRatingsRequest())).ratings
    assert (rating.value, rating.provisional, rating.game_count) == (1500, True, 0)
    with refused("BAD_REQUEST"):
        await Player(matchmaking, "").ask(api.GetRatingsRequest())


async def test_the_leaderboard_pages_best_first_and_ties_share_a_rank(matchmaking):
    a, b, c, d, settled, rival = (new_id() for _ in range(6))
    await deliver(matchmaking, ended(a, b, c, d, ranks=[1, 1, 3, 4]))
    await deliver(matchmaking, *(ended(settled, rival, ranks=[1, 1]) for _ in range(12)))

    everyone = await whole_leaderboard(matchmaking, page_size=1, include_provisional=True)
    lines = [(row.rank, row.rating.value) for row in everyone]
    assert lines == [(1, 1632), (1, 1632), (3, 1500), (3, 1500), (5, 1434), (6, 1302)]
    assert {row.rating.player_id for row in await whole_leaderboard(matchmaking)} == {
        settled,
        rival,
    }


async def test_a_rebuild_repairs_damage_and_drops_the_old_generation(matchmaking):
    a, b = new_id(), new_id()
    await deliver(matchmaking, ended(a, b), ended(b, a))
    sound = await matchmaking.ratings.of([a, b])
    await matchmaking.store.call("HDEL", keys.Generation(0).skills, a)

    assert (await rebuild(matchmaking, "first")).changed_count == 1
    assert await matchmaking.ratings.of([a, b]) == sound
    assert not await matchmaking.store.call("EXISTS", *keys.Generation(0).all())
    assert (await rebuild(matchmaking, "first")).changed_count == 1
    assert (await rebuild(matchmaking, "second")).changed_count == 0


async def test_results_that_arrive_during_a_rebuild_count_once(matchmaking, new_replica):
    a, b, twin_a, twin_b = (new_id() for _ in range(4))
    await deliver(matchmaking, ended(a, b))
    await matchmaking.store.call("INCR", keys.WANTED_GENERATION)
    for _ in range(4):
        await asyncio.gather(new_replica().rebuilds.step(), deliver(matchmaking, ended(b, a)))
    await asyncio.gather(finish_rebuilds(matchmaking), finish_rebuilds(new_replica()))

    await deliver(matchmaking, ended(twin_a, twin_b), *(ended(twin_b, twin_a) for _ in range(4)))
    assert await matchmaking.store.call("GET", keys.LIVE_GENERATION) == b"1"
    assert numbers(await matchmaking.ratings.of([a, b])) == numbers(
        await matchmaking.ratings.of([twin_a, twin_b])
    )


async def test_a_voided_game_leaves_no_trace_in_later_games_or_in_a_rebuild(matchmaking):
    a, b, c, twin_b, twin_c = (new_id() for _ in range(5))
    voided = ended(a, b)
    await deliver(matchmaking, voided, ended(b, c), ended(twin_b, twin_c))
    await matchmaking.ratings.void(voided.game.game_id)
    await finish_rebuilds(matchmaking)

    expected = numbers(await matchmaking.ratings.of([new_id(), twin_b, twin_c]))
    assert numbers(await matchmaking.ratings.of([a, b, c])) == expected
    assert (await rebuild(matchmaking)).game_count == 2
    assert numbers(await matchmaking.ratings.of([a, b, c])) == expected


async def test_a_game_voided_before_its_result_comes_needs_no_rebuild(matchmaking):
    a, b = new_id(), new_id()
    voided = ended(a, b)
    await matchmaking.ratings.void(voided.game.game_id)
    await deliver(matchmaking, voided)
    await matchmaking.ratings.void(voided.game.game_id)

    assert not await matchmaking.rebuilds.step()
    assert [rating.game_count for rating in await matchmaking.ratings.of([a, b])] == [0, 0]


async def test_a_game_voided_after_a_rebuild_has_passed_it_is_still_struck_out(matchmaking):
    a, b = new_id(), new_id()
    games = [ended(a, b), ended(a, b)]
    await deliver(matchmaking, *games)
    await matchmaking.ratings.void(games[0].game.game_id)
    for _ in range(2):
        await matchmaking.rebuilds.step()
    await matchmaking.ratings.void(games[1].game.game_id)
    await finish_rebuilds(matchmaking)
    assert await whole_leaderboard(matchmaking, include_provisional=True) == []


def resigned(winner_id, leaver_id, version):
    news = ended(winner_id, leaver_id)
    news.version = version
    news.ended.result.reason = END_REASON_LAST_SEAT_LEFT
    news.ended.result.standings[1].departure_reason = DEPARTURE_REASON_RESIGNED
    return news


async def test_thirty_guests_who_resign_at_once_lose_points_and_give_none(matchmaking):
    farmer, guests = new_id(), [new_id() for _ in range(30)]
    await deliver(matchmaking, *(resigned(farmer, guest, 19) for guest in guests))

    own, *others = await matchmaking.ratings.of([farmer, *guests])
    assert (own.value, own.game_count, own.provisional) == (1500, 0, True)
    assert {(other.value, other.game_count) for other in others} == {(1434, 0)}
    assert await whole_leaderboard(matchmaking, include_provisional=True) == []


async def test_thirty_guests_who_play_on_give_no_more_than_three_do(matchmaking):
    farmer = new_id()
    await deliver(matchmaking, *(resigned(farmer, new_id(), 20) for _ in range(3)))
    (early,) = await matchmaking.ratings.of([farmer])
    await deliver(matchmaking, *(ended(farmer, new_id()) for _ in range(27)))

    assert await matchmaking.ratings.of([farmer]) == [early]
    assert 1500 < early.value < 1700
    assert await whole_leaderboard(matchmaking) == []


async def test_every_page_has_the_callers_own_rank_if_they_are_on_that_board(matchmaking, players):
    await deliver(matchmaking, ended(*(player.id for player in players[:4])))
    first_row = api.ListLeaderboardRequest(page_size=1, include_provisional=True)

    own = (await players[2].ask(first_row)).your_row
    assert (own.rank, own.rating.player_id, own.rating.value) == (3, players[2].id, 1434)
    assert not (await players[4].ask(first_row)).HasField("your_row")
    assert not (await players[2].ask(api.ListLeaderboardRequest())).HasField("your_row")
