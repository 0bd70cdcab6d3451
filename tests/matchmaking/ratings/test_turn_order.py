import random
from statistics import fmean

import pytest

from brewhouse.ids import new_id
from brewhouse.internal.v1.matchmaking_pb2 import StoredRuling
from brewhouse.rules.pieces import SEAT_COUNTS
from brewhouse.v1.history_pb2 import GetFinishedGameRequest
from brewhouse.v1.log_pb2 import DEPARTURE_REASON_NO_SHOW, DEPARTURE_REASON_RESIGNED, Standing
from brewhouse_matchmaking.ratings.skill import Skill, after_game
from brewhouse_matchmaking.ratings.turn_order import WIN_SHARES, shares_by_seat
from tests.matchmaking.harness import Player, deliver, ended, finish_rebuilds
from tests.matchmaking.ratings.test_ratings import numbers, rebuild


@pytest.fixture
def known_shares(monkeypatch):
    """So that the numbers below outlast a retuning of the cards."""
    monkeypatch.setitem(WIN_SHARES, 2, (0.62, 0.38))


def started_by(seat, *player_ids, **options):
    news = ended(*player_ids, **options)
    news.ended.first_seat = seat
    return news


async def values(matchmaking, *player_ids):
    return [rating.value for rating in await matchmaking.ratings.of(player_ids)]


@pytest.mark.parametrize("seats", SEAT_COUNTS)
def test_shares_add_up_and_follow_the_turn_order_round_the_table(seats):
    first, *later = WIN_SHARES[seats]
    assert first + sum(later) == pytest.approx(1, abs=0.005)
    assert shares_by_seat(seats - 1, seats) == [*later, first]


@pytest.mark.parametrize("skill", [Skill(), Skill(31, 2, 200)])
def test_equals_who_win_their_seats_share_gain_nothing_however_sure_their_ratings(skill):
    won, lost = (
        after_game([skill] * 2, [Standing(rank=rank), Standing(rank=2)], [0.62, 0.38])[0].mu
        for rank in (1, 3)
    )
    assert lost < skill.mu < won
    assert 0.62 * won + 0.38 * lost == pytest.approx(skill.mu)


def test_regulars_keep_their_own_seats_shares_beside_a_newcomer():
    regular, places = Skill(game_count=3), [Standing(rank=rank) for rank in (1, 2, 3)]
    beside = after_game([Skill(), regular, regular], places, [0.5, 0.2, 0.3])
    assert beside[1:] == after_game([regular] * 2, places[1:], [0.2, 0.3])


@pytest.mark.parametrize("seats", [2, 4])
def test_always_starting_earns_no_lead_over_equals_who_never_do(seats):
    def mean_lead(allowed):
        chance, skills, leads = random.Random(1), [Skill()] * seats, []
        for _ in range(3000):
            # A race that each seat wins with the chance of its share.
            times = [chance.expovariate(share) for share in WIN_SHARES[seats]]
            standings = [Standing(rank=1 + sorted(times).index(time)) for time in times]
            skills = after_game(skills, standings, allowed)
            leads.append(skills[0].value - fmean(skill.value for skill in skills[1:]))
        return fmean(leads)

    without, allowing = mean_lead(()), mean_lead(shares_by_seat(0, seats))
    print(f"lead in points: {without:.0f} with no allowance, {allowing:.0f} with it")
    assert abs(allowing) < 15 < without


@pytest.mark.parametrize(
    ("first_seat", "ranks", "expected"),
    [(0, [1, 2], [1550, 1450]), (1, [1, 2], [1582, 1418]), (0, [1, 1], [1484, 1516])],
)
async def test_a_starter_gains_less(matchmaking, known_shares, first_seat, ranks, expected):
    a, b = new_id(), new_id()
    await deliver(matchmaking, started_by(first_seat, a, b, ranks=ranks))
    assert await values(matchmaking, a, b) == expected


async def test_a_starter_who_leaves_at_once_loses_as_if_beaten(matchmaking, known_shares):
    a, b = new_id(), new_id()
    news = started_by(1, a, b)
    news.version = 4
    news.ended.result.standings[1].departure_reason = DEPARTURE_REASON_RESIGNED
    await deliver(matchmaking, news)
    assert await values(matchmaking, a, b) == [1500, 1418]


async def test_a_result_says_who_started_and_what_was_allowed_for(matchmaking, known_shares):
    a, b = new_id(), new_id()
    shown = []
    for news in (started_by(1, a, b), started_by(0, a, b, rated=False), ended(a, b)):
        await deliver(matchmaking, news)
        request = GetFinishedGameRequest(game_id=news.game.game_id)
        game = (await Player(matchmaking, "").ask(request)).game
        shown.append((game.HasField("first_seat"), game.first_seat, game.turn_order_shares))
    assert shown == [(True, 1, [0.38, 0.62]), (True, 0, []), (False, 0, [])]


async def test_new_shares_reach_only_later_games_even_in_a_rebuild(matchmaking, known_shares):
    a, b, c, d, e, f = (new_id() for _ in range(6))
    await deliver(matchmaking, ended(a, b), earlier := started_by(0, c, d))
    WIN_SHARES[2] = (0.55, 0.45)
    await deliver(matchmaking, earlier, started_by(0, e, f))

    assert (await rebuild(matchmaking)).changed_count == 0
    assert await values(matchmaking, a, c, e) == [1566, 1550, 1559]


async def test_a_ruling_rates_as_if_the_game_had_ended_so(matchmaking):
    ruled, twins = ([new_id() for _ in range(3)] for _ in range(2))
    news, twin = started_by(1, *ruled), started_by(1, *twins, ranks=[3, 1, 2])
    twin.ended.result.standings.sort(key=lambda standing: standing.rank)
    await deliver(matchmaking, news, twin)
    ruling = StoredRuling(ranks=dict(zip(ruled, [3, 1, 2], strict=True)))
    await matchmaking.ratings.overrule(news.game.game_id, ruling)
    await finish_rebuilds(matchmaking)

    after = await matchmaking.ratings.of([*ruled, *twins])
    assert numbers(after[:3]) == numbers(after[3:])


async def test_an_excused_player_leaves_the_others_their_own_shares(matchmaking, monkeypatch):
    monkeypatch.setitem(WIN_SHARES, 3, (0.5, 0.31, 0.19))
    away, b, c = new_id(), new_id(), new_id()
    news = started_by(0, away, b, c, ranks=[3, 1, 2])
    news.ended.result.standings[0].departure_reason = DEPARTURE_REASON_NO_SHOW
    await matchmaking.ratings.overrule(news.game.game_id, StoredRuling(excused_player_ids=[away]))
    await deliver(matchmaking, news)
    assert await values(matchmaking, away, b, c) == [1500, 1550, 1450]
