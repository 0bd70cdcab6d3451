import asyncio
import random
import statistics

from brewhouse.ids import new_id
from brewhouse.v1 import rating_pb2 as api
from brewhouse_matchmaking import keys
from tests.matchmaking.harness import Player, deliver, ended, finish_rebuilds, refused
from tests.support.waiting import wait_until


def numbers(ratings):
    return [(rating.mu, rating.sigma, rating.game_count) for rating in ratings]


def ranks_of(values):
    order = sorted(values)
    return [order.index(value) for value in values]


async def rebuild(parts, request_id=""):
    wanted = await parts.store.call("GET", keys.WANTED_GENERATION)
    request = api.RebuildRatingsRequest(request_id=request_id)
    asking = asyncio.create_task(Player(parts, admin=True).ask(request))

    async def asked():
        return asking.done() or await parts.store.call("GET", keys.WANTED_GENERATION) != wanted

    await wait_until(asked)
    await finish_rebuilds(parts)
    return await asking


async def whole_leaderboard(parts, **options):
    rows, token = [], ""
    while True:
        page = await Player(parts, "").ask(api.ListLeaderboardRequest(page_token=token, **options))
        rows += page.rows
        if not (token := page.next_page_token):
            return rows


async def test_ratings_find_known_skill_and_a_rebuild_equals_them_after_double_delivery(
    parts, new_replica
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
        await asyncio.gather(*(chance.choice([parts, other]).on_game_news(news) for news in twice))
        await asyncio.gather(parts.ratings.catch_up(), other.ratings.catch_up())

    live = await parts.ratings.of(list(skills))
    board = await whole_leaderboard(parts)
    assert sum(rating.game_count for rating in live) == sum(len(g.game.occupants) for g in games)
    found, known = ranks_of([rating.mu for rating in live]), ranks_of(list(skills.values()))
    print(f"rank correlation: {statistics.correlation(found, known):.3f}")
    assert statistics.correlation(found, known) > 0.9

    report = await rebuild(parts)
    assert (report.game_count, report.player_count, report.changed_count) == (1200, 100, 0)
    assert await parts.ratings.of(list(skills)) == live
    assert await whole_leaderboard(parts) == board


async def test_a_newcomer_starts_provisional_and_a_casual_game_changes_nothing(parts, players):
    await deliver(parts, ended(players[0].id, players[1].id, rated=False))
    (rating,) = (await players[0].ask(api.GetRatingsRequest())).ratings
    assert (rating.value, rating.provisional, rating.game_count) == (1500, True, 0)
    with refused("BAD_REQUEST"):
        await Player(parts, "").ask(api.GetRatingsRequest())


async def test_the_leaderboard_pages_best_first_and_ties_share_a_rank(parts):
    a, b, c, d, settled, rival = (new_id() for _ in range(6))
    await deliver(parts, ended(a, b, c, d, ranks=[1, 1, 3, 4]))
    await deliver(parts, *(ended(settled, rival, ranks=[1, 1]) for _ in range(12)))

    everyone = await whole_leaderboard(parts, page_size=1, include_provisional=True)
    lines = [(row.rank, row.rating.value) for row in everyone]
    assert lines == [(1, 1632), (1, 1632), (3, 1500), (3, 1500), (5, 1434), (6, 1302)]
    assert {row.rating.player_id for row in await whole_leaderboard(parts)} == {settled, rival}


async def test_a_rebuild_repairs_damage_and_drops_the_old_generation(parts):
    a, b = new_id(), new_id()
    await deliver(parts, ended(a, b), ended(b, a))
    sound = await parts.ratings.of([a, b])
    await parts.store.call("HDEL", keys.Generation(0).skills, a)

    assert (await rebuild(parts, "first")).changed_count == 1
    assert await parts.ratings.of([a, b]) == sound
    assert not await parts.store.call("EXISTS", *keys.Generation(0).all())
    assert (await rebuild(parts, "first")).changed_count == 1
    assert (await rebuild(parts, "second")).changed_count == 0


async def test_results_that_arrive_during_a_rebuild_count_once(parts, new_replica):
    a, b, twin_a, twin_b = (new_id() for _ in range(4))
    await deliver(parts, ended(a, b))
    await parts.store.call("INCR", keys.WANTED_GENERATION)
    for _ in range(4):
        await asyncio.gather(new_replica().rebuilds.step(), deliver(parts, ended(b, a)))
    await asyncio.gather(finish_rebuilds(parts), finish_rebuilds(new_replica()))

    await deliver(parts, ended(twin_a, twin_b), *(ended(twin_b, twin_a) for _ in range(4)))
    assert await parts.store.call("GET", keys.LIVE_GENERATION) == b"1"
    assert numbers(await parts.ratings.of([a, b])) == numbers(
        await parts.ratings.of([twin_a, twin_b])
    )


async def test_a_voided_game_leaves_no_trace_in_later_games_or_in_a_rebuild(parts):
    a, b, c, twin_b, twin_c = (new_id() for _ in range(5))
    voided = ended(a, b)
    await deliver(parts, voided, ended(b, c), ended(twin_b, twin_c))
    await parts.ratings.void(voided.game.game_id)
    await finish_rebuilds(parts)

    expected = numbers(await parts.ratings.of([new_id(), twin_b, twin_c]))
    assert numbers(await parts.ratings.of([a, b, c])) == expected
    assert (await rebuild(parts)).game_count == 2
    assert numbers(await parts.ratings.of([a, b, c])) == expected


async def test_a_game_voided_before_its_result_comes_needs_no_rebuild(parts):
    a, b = new_id(), new_id()
    voided = ended(a, b)
    await parts.ratings.void(voided.game.game_id)
    await deliver(parts, voided)
    await parts.ratings.void(voided.game.game_id)

    assert not await parts.rebuilds.step()
    assert [rating.game_count for rating in await parts.ratings.of([a, b])] == [0, 0]


async def test_a_game_voided_after_a_rebuild_has_passed_it_is_still_struck_out(parts):
    a, b = new_id(), new_id()
    games = [ended(a, b), ended(a, b)]
    await deliver(parts, *games)
    await parts.ratings.void(games[0].game.game_id)
    for _ in range(2):
        await parts.rebuilds.step()
    await parts.ratings.void(games[1].game.game_id)
    await finish_rebuilds(parts)
    assert await whole_leaderboard(parts, include_provisional=True) == []
