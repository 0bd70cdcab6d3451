import pytest

from brewhouse.bots import RandomBot
from brewhouse.rules import Cause, Character, Face, builtin_rulesets, events, new_state
from brewhouse_cli.simulation.entrants import Entrant
from brewhouse_cli.simulation.game import Game
from brewhouse_cli.simulation.plan import Plan
from brewhouse_cli.simulation.report import report_of
from brewhouse_cli.simulation.tally import Tally

STANDARD = builtin_rulesets()["standard"]


def finished(tokens, happened=()):
    """A game of the bots a, b and a, which the seat of b began."""
    state = new_state(STANDARD, 3, characters=True)
    state.round, state.over = 4, True
    for holdings, points, character in zip(state.seats, tokens, Character, strict=False):
        holdings.tokens, holdings.character = points, character
    return Game(state, list(happened), first_seat=1, bots=list("aba"), longest_moves=[0.0] * 3)


def report(*games):
    entrants = [Entrant(name, RandomBot) for name in "ab"]
    tally = Tally(Plan(len(games), 1, entrants, [STANDARD], [3], [True]))
    for game in games:
        tally.add(game)
    return report_of(tally, cpu_seconds=1.0)


def test_a_shared_victory_is_split():
    figures = report(finished([9, 9, 3]), finished([1, 2, 5]))
    assert [(bot.wins.games, bot.wins.wins) for bot in figures.bots] == [(2, 1.5), (2, 0.5)]
    assert [bot.wins.even for bot in figures.bots] == pytest.approx([2 / 3, 1 / 3])
    assert [bot.mean_score for bot in figures.bots] == [4.5, 5.5]
    assert [place.wins.wins for place in figures.wins_by_turn_order] == [0.5, 1.0, 0.5]
    by_character = {name: wins.wins for name, wins in figures.wins_by_character.items()}
    assert by_character == {"tamer": 0.5, "alchemist": 0.5, "warden": 1.0}


def test_tokens_for_recycled_potions_are_credited_to_potions():
    figures = report(finished([9, 0, 0], [events.PotionsRecycled(0, (1, 2), points=6)]))
    assert (figures.mean_points["potions"], figures.mean_points["tokens"]) == (2, 1)


def test_a_village_action_is_used_only_when_it_has_an_effect():
    space = next(space for space in STANDARD.day if space.choices == ("train",))
    game = finished([0, 0, 0], [events.DiePlaced(0, 1, Face.LEAF, space.id)])
    (declined,) = report(game).rulesets
    (name,) = [name for name, dice in declined.village.items() if dice]
    game.choices_taken.append(Cause(space=space.id))
    (taken,) = report(game).rulesets
    assert set(declined.unused) - set(taken.unused) == {name}


def test_a_card_is_credited_with_its_takers_share_of_the_victory():
    brewed = [events.PotionDealt(1), events.PotionBrewed(1, 1, STANDARD.potions[1].cost)]
    games = [finished([9, 9, 3], brewed), finished([9, 0, 0], brewed[:1]), finished([1, 0, 0])]
    games[0].chances = games[1].chances = {(1, "potion", 1), (2, "potion", 1)}
    card, other, *_ = report(*games).rulesets[0].cards
    assert (card.offered.count, card.offered.of, card.taken.count, card.taken.of) == (2, 3, 1, 4)
    assert (card.wins.games, card.wins.wins, card.wins.even) == (1, 0.5, pytest.approx(1 / 3))
    assert (other.offered.count, other.taken, other.wins) == (0, None, None)


def test_a_mean_has_the_usual_interval_over_games():
    games = [finished([points] * 3) for points in (10, 20) * 13]
    tokens = report(*games).rulesets[0].points["tokens"]
    assert (tokens.low, tokens.mean, tokens.high) == pytest.approx((13.04, 15, 16.96), abs=0.001)
    assert report(*games[:5]).rulesets[0].points["tokens"].low is None
