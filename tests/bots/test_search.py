from itertools import count, islice

import pytest

from brewhouse.bots import HeuristicBot, SearchBot
from brewhouse.bots.appraisal import appraise
from brewhouse.rules import legal_actions
from tests.bots.games import ask, dealt, margin, positions


def some_positions():
    return islice(positions(dealt(3, seats=3), [HeuristicBot()] * 3), 0, None, 50)


def test_it_makes_more_of_a_last_round_than_the_heuristic_does():
    heuristic, search = HeuristicBot(), SearchBot(playouts=4, think_seconds=600)
    gained = 0
    for seed in range(4):
        start = next(s for s in positions(dealt(seed), [heuristic] * 2) if s.round == 4)
        gained += margin(search, heuristic, seed, start) - margin(heuristic, heuristic, seed, start)
    assert gained > 0


@pytest.mark.parametrize("budget", [0, 1, 7, 60])
def test_it_stops_at_the_first_tick_past_its_time_even_within_a_future(budget):
    for state in some_positions():
        ticks = count()
        bot = SearchBot(think_seconds=budget, playouts=10**9, clock=ticks.__next__)
        assert ask(bot, state) in legal_actions(state)
        assert next(ticks) <= budget + 2


@pytest.mark.parametrize("limit", [{"think_seconds": 0}, {"think_seconds": -1}, {"playouts": 0}])
def test_with_nothing_to_spend_it_plays_what_the_heuristic_rates_best(limit):
    for state in some_positions():
        legal = legal_actions(state)
        gains = appraise(state.seen_by(state.to_act), legal)
        assert gains[legal.index(ask(SearchBot(**limit), state))] == max(gains)


def test_it_spends_no_time_on_a_forced_move():
    state, ticks = dealt(1), count()
    only = legal_actions(state)[:1]
    assert SearchBot(clock=ticks.__next__).choose(state.seen_by(state.to_act), only) == only[0]
    assert next(ticks) == 1
