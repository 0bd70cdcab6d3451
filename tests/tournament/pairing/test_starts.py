"""The first seat starts, which is an advantage, so the pairing shares it out."""

import random
from collections import Counter
from copy import deepcopy

import pytest

from brewhouse.tournament.pairing import PAIRING_VERSION, league
from brewhouse.tournament.pairing.draws import Draws
from brewhouse.tournament.pairing.history import History
from brewhouse.tournament.pairing.layout import TABLE_SIZES, table_sizes
from brewhouse.tournament.pairing.versions import ALGORITHMS
from tests.tournament.desk import KNOCKOUT, LEAGUE, SWISS, Desk, meetings, repeats

NEWEST = ALGORITHMS[PAIRING_VERSION]


def spread(rounds, players, seat=0):
    counts = Counter(table[seat] for tables in rounds for table in tables)
    return max(counts[p] for p in players) - min(counts[p] for p in players)


def play(pair, players, size, rounds, seed):
    """Yields the rounds so far. The starter has no edge, a usual one, or always wins or loses."""
    chance = random.Random(seed)
    edge = chance.choice([0, 0.15, 1, -1])
    points, history, played = dict.fromkeys(range(players), 0), History(size), []
    for _ in range(rounds):
        tables, byes = pair(points, history, Draws(chance.randbytes(8), ""))
        assert sorted([*(p for table in tables for p in table), *byes]) == list(points)
        assert sorted(map(len, tables), reverse=True) == table_sizes(players, size)
        history.record(tables, byes)
        for table in tables:
            luck = {p: chance.random() + edge * (p == table[0]) for p in table}
            for beaten, player in enumerate(sorted(table, key=luck.get)):
                points[player] += beaten
        played.append(tables)
        yield played


@pytest.mark.parametrize("size", TABLE_SIZES)
@pytest.mark.parametrize(("pair", "most"), [(NEWEST.swiss_round, 2), (NEWEST.extra_round, 1)])
def test_starts_stay_close_after_every_round_that_is_paired_by_points(size, pair, most):
    events = [(players, 14, seed) for players in range(2, 10) for seed in range(4)]
    events += [(players, 5, seed) for players in (23, 34, 45, 201) for seed in (0, 5)]
    for players, rounds, seed in events:
        for played in play(pair, players, size, rounds, seed):
            assert spread(played, range(players)) <= most, (players, seed)


def test_the_bye_passes_over_someone_who_must_start():
    history = History(2)
    for starter, bye in [(1, 2), (2, 1)] * 2:
        history.record([[starter, 0]], [bye])
    assert history.owed_a_bye([0, 1, 2]) == [0]
    [table], _ = NEWEST.swiss_round(dict.fromkeys(range(3), 0), history, Draws(b"", ""))
    assert table[0] == 0


def test_a_round_robin_is_even_however_early_it_stops():
    for players in range(2, 26):
        full = players - 1 + players % 2
        plan = NEWEST.schedule(players, 2, 2 * full + 2)
        assert list(meetings(plan[:full]).values()) == [1] * (players * (players - 1) // 2)
        for rounds in range(1, len(plan) + 1):
            assert spread(plan[:rounds], range(players)) <= 1, (players, rounds)


@pytest.mark.parametrize("size", [3, 4])
def test_a_league_has_even_starts_with_short_tables_and_byes(size):
    cases = [(players, rounds) for players in range(2, 6) for rounds in (1, 2, 7)]
    cases += [(players, rounds) for players in range(37, 46) for rounds in (1, 3, 4, 5)]
    for players, rounds in [*cases, (7, 4), (1999, 5)]:
        plan = NEWEST.schedule(players, size, rounds)
        assert spread(plan, range(players)) <= 1, (players, rounds)
        assert players < 37 or repeats(plan) == 0


def test_a_league_of_full_tables_shares_every_seat():
    plan = NEWEST.schedule(28, 4, 8)
    assert [spread(plan, range(28), seat) for seat in range(4)] == [0] * 4


def test_a_schedule_that_cannot_have_even_starts_is_not_used(monkeypatch):
    monkeypatch.setattr(league, "_meetings", lambda *_: [[[0, 1, 2], [3, 4]]] * 12)
    assert spread(league.schedule_with_even_starts.__wrapped__(5, 3, 12), range(5)) == 1


@pytest.mark.parametrize("size", TABLE_SIZES)
@pytest.mark.parametrize(("format_", "most"), [(SWISS, 2), (LEAGUE, 1)])
def test_a_whole_event_keeps_starts_close_even_if_the_starter_always_wins(format_, most, size):
    desk = Desk(37, format=format_, table_size=size, rounds=6).start()
    while round_ := desk.pair():
        starters = {table.entrants[0] for table in round_.tables}
        desk.settle(lambda entrant, starters=starters: entrant not in starters)
    assert spread(desk.tables(), range(1, 38)) <= most


def test_a_knockout_start_goes_to_whoever_has_started_less_and_then_the_better_seed():
    desk = Desk(8, format=KNOCKOUT, table_size=2).start().play([8, 2, 3, 5, 1, 4, 6, 7].index)
    assert desk.tables() == [[[1, 8], [2, 7], [3, 6], [4, 5]], [[5, 8], [2, 3]], [[8, 2]]]


@pytest.mark.parametrize(("players", "size", "rounds"), [(20, 2, 19), (21, 2, 21), (37, 4, 6)])
def test_a_league_that_is_made_longer_keeps_even_starts(players, size, rounds):
    desk = Desk(players, format=LEAGUE, table_size=size, rounds=3).start()
    desk.pair()
    desk.settle()
    longer = deepcopy(desk.state.settings)
    longer.rounds = rounds
    desk.add(updated={"settings": longer})
    assert len(desk.play().tables()) == rounds
    assert spread(desk.tables(), range(1, players + 1)) <= 1
    assert repeats(desk.tables()) == 0
