from collections import Counter

import pytest

from brewhouse.tournament.pairing.layout import table_sizes
from brewhouse.tournament.pairing.league import schedule_with_even_starts as schedule
from tests.tournament.desk import LEAGUE, Desk, meetings, repeats

PRIME_POWERS = (3, 4, 5, 7, 8, 9, 11, 13, 16, 25, 27)


def assert_repeat_free(players, size, rounds):
    plan = schedule(players, size, rounds)
    assert len(plan) == rounds
    for tables in plan:
        seated = [player for table in tables for player in table]
        assert len(set(seated)) == len(seated)
        assert set(seated) <= set(range(players))
        assert sorted(map(len, tables), reverse=True) == table_sizes(players, size)
    assert repeats(plan) == 0, (players, size, rounds)


@pytest.mark.parametrize(
    "case",
    [
        (16, 4, 5),
        (15, 3, 7),
        (32, 4, 7),
        (21, 3, 10),
        (24, 4, 7),
        (27, 3, 13),
        (28, 4, 9),
        (64, 4, 21),
    ],
    ids=str,
)
def test_known_optima_have_no_repeat(case):
    assert_repeat_free(*case)


def test_every_round_robin_of_two_has_no_repeat():
    for players in range(2, 41):
        assert_repeat_free(players, 2, players - 1 + players % 2)


@pytest.mark.parametrize("size", [3, 4])
def test_a_prime_power_of_tables_plays_that_many_rounds_without_a_repeat(size):
    for q in PRIME_POWERS:
        if q >= size:
            assert_repeat_free(q * size, size, q + (q == size))


@pytest.mark.parametrize("size", [3, 4])
def test_no_repeat_while_a_player_meets_at_most_55_percent_of_the_field(size):
    for players in range(size * size, 65):
        for rounds in range(1, 55 * (players - 1) // (100 * (size - 1)) + 1):
            assert_repeat_free(players, size, rounds)


def test_a_double_round_robin_meets_everyone_twice():
    assert set(meetings(schedule(9, 3, 8)).values()) == {2}


@pytest.mark.parametrize("case", [(37, 4, 6), (22, 4, 3), (20, 3, 5)], ids=str)
def test_short_tables_are_shared_out(case):
    players, size, _ = case
    short = Counter(p for tables in schedule(*case) for t in tables if len(t) < size for p in t)
    counts = [short[player] for player in range(players)]
    assert max(counts) - min(counts) <= 1


def test_an_event_plays_the_schedule_that_was_made_beforehand():
    desk = Desk(16, format=LEAGUE, rounds=5).start().play()
    assert len(meetings(desk.tables())) == 16 * 15 // 2


def test_a_late_player_takes_the_seats_of_one_who_dropped():
    untouched = Desk(16, format=LEAGUE, rounds=5).start().play()
    desk = Desk(16, format=LEAGUE, rounds=5).start()
    desk.pair()
    desk.settle()
    desk.rule(drop=7)
    late = desk.admit_newcomer()
    desk.play()
    for played, planned in zip(desk.tables()[1:], untouched.tables()[1:], strict=True):
        expected = {frozenset(late if p == 7 else p for p in table) for table in planned}
        assert set(map(frozenset, played)) == expected


def test_a_drop_from_a_round_robin_leaves_the_other_games_as_planned():
    desk = Desk(8, format=LEAGUE, table_size=2, rounds=7).start()
    desk.rule(drop=3)
    assert list(meetings(desk.play().tables()).values()) == [1] * 21
