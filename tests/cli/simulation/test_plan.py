from collections import Counter

import pytest

from brewhouse.bots import RandomBot
from brewhouse.rules import builtin_rulesets
from brewhouse_cli.simulation.entrants import Entrant
from brewhouse_cli.simulation.game import play
from brewhouse_cli.simulation.plan import Plan

RULESETS = list(builtin_rulesets().values())


def fixtures(games, bots, players, rulesets=RULESETS[:1], characters=(False,), seed=1):
    entrants = [Entrant(name, RandomBot) for name in bots]
    return list(Plan(games, seed, entrants, rulesets, players, characters).fixtures())


def order(fixture):
    return "".join(entrant.name for entrant in fixture.order)


@pytest.mark.parametrize("bots", ["ab", "abc", "abcd"])
def test_each_bot_takes_each_place_once_in_every_turn_of_the_table(bots):
    orders = [order(fixture) for fixture in fixtures(len(bots), bots, [len(bots)])]
    assert all(sorted(place) == sorted(bots) for place in zip(*orders, strict=True))


def test_every_seating_comes_up_so_no_bot_always_follows_another():
    assert len({order(fixture) for fixture in fixtures(24, "abcd", [4])}) == 24


def test_bots_repeat_to_fill_the_table():
    assert {"".join(sorted(order(fixture))) for fixture in fixtures(6, "ab", [3])} == {"aab"}


def test_seats_rotate_within_every_mix():
    games = fixtures(16, "ab", [2], RULESETS, (False, True))
    mixes = Counter((game.ruleset.name, game.characters, order(game)) for game in games)
    assert (len(mixes), set(mixes.values())) == (8, {2})


def test_no_two_games_share_their_luck_even_across_neighbouring_seeds():
    seeds = {game.seed for seed in (-1, 0, 1) for game in fixtures(20, "a", [2], seed=seed)}
    assert len(seeds) == 60


def test_the_order_starts_from_the_seat_that_chance_puts_first():
    games = [(order(fixture), play(fixture)) for fixture in fixtures(6, "abc", [3])]
    assert len({game.first_seat for _, game in games}) > 1
    for planned, game in games:
        assert (
            "".join(game.bots[seat] for seat in game.state.seats_from(game.first_seat)) == planned
        )
