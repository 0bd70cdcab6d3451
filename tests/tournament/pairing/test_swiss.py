import random
from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.tournament.desk import LEAGUE, SWISS, Desk, meetings, repeats


def fewest_repeats(players, sizes, met, may_rest):
    """Tries every way to seat the players."""
    if not sizes:
        return 0 if set(players) <= may_rest else 1000
    return min(
        sum(pair in met for pair in combinations(table, 2))
        + fewest_repeats([p for p in players if p not in table], sizes[1:], met, may_rest)
        for table in combinations(players, sizes[0])
        # Tables of one size are interchangeable, so fixing a player loses nothing.
        if players[0] in table or len(set(sizes)) > 1 or len(players) > sum(sizes)
    )


@settings(max_examples=60)
@given(st.integers(2, 10), st.integers(2, 4), st.integers(2, 7), st.integers())
def test_it_avoids_every_repeat_that_brute_force_can(players, size, rounds, seed):
    chance = random.Random(seed)
    desk = Desk(players, table_size=size, rounds=rounds).start(chance.randbytes(8))
    byes = Counter()
    while round_ := desk.pair():
        *earlier, tables = desk.tables()
        met, field = meetings(earlier), desk.state.playing()
        may_rest = {p for p in field if byes[p] == min(byes[other] for other in field)}
        best = fewest_repeats(field, sorted(map(len, tables)), met, may_rest)
        assert sum(pair in met for pair in meetings([tables])) == best
        byes.update(round_.byes)
        desk.settle(lambda _: chance.random())
        if chance.random() < 0.15:
            desk.rule(drop=chance.choice(field))


@pytest.mark.parametrize("size", [2, 3, 4])
def test_an_event_goes_on_when_everyone_has_met(size):
    assert len(Desk(6, table_size=size, rounds=12).start().play().tables()) == 12


@pytest.mark.parametrize("case", [(37, 4, 5), (20, 3, 4), (24, 4, 3), (251, 2, 4)], ids=str)
def test_usual_events_have_no_repeat(case):
    players, size, rounds = case
    assert repeats(Desk(players, table_size=size, rounds=rounds).start().play().tables()) == 0


@pytest.mark.parametrize("size", [2, 3, 4])
def test_winners_meet_winners(size):
    desk = Desk(size**3, table_size=size).start()
    desk.pair()
    desk.settle()
    points = desk.points()
    tables = [{points[p] for p in table.entrants} for table in desk.pair().tables]
    assert tables[0] == {3}
    assert all(len(table) == 1 for table in tables)


def test_nobody_has_a_second_short_table_while_many_have_had_none():
    tables = (table for round_ in Desk(37, rounds=3).start().play().tables() for table in round_)
    short = Counter(player for table in tables if len(table) == 3 for player in table)
    assert list(short.values()) == [1] * 27


def test_seats_rotate():
    rounds = Desk(4).start().play().tables()
    assert all(len({table.index(p) for [table] in rounds}) == 4 for p in range(1, 5))


def test_the_seed_decides_the_pairings():
    first, again, other = (Desk(20).start(seed).play().tables() for seed in (b"a", b"a", b"b"))
    assert first == again != other


@pytest.mark.parametrize("format_", [SWISS, LEAGUE])
def test_someone_who_did_not_turn_up_gets_no_bye(format_):
    desk = Desk(5, format=format_, table_size=2, rounds=5).start()
    tables = desk.pair().tables
    for table, ranks in zip(tables, [(1, 0), (1, 2)], strict=True):
        desk.set_result(table, dict(zip(table.entrants, ranks, strict=True)))
    later = desk.play().state.rounds[1:]
    assert [tables[0].entrants[1] in round_.entrants for round_ in later] == [False] * 4
