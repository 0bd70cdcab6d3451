import pytest

from brewhouse.bots import HeuristicBot, RandomBot
from brewhouse.rules import Character, Ingredients, actions, controller, scores
from brewhouse.rules.loading import builtin_ruleset
from tests.bots.games import ask, dealt, margin, positions
from tests.rules.position import CHEAP, FIRE, LEAF, SPRING, STONE, SUMMER, WATER, Position


@pytest.fixture
def last_die():
    """Seat 0 is about to place the last die of a round."""
    position = Position()
    position.pool(LEAF)
    position.pool(seat=1)
    position.empty_the_piles()
    return position


def step(position):
    action = ask(HeuristicBot(), position.state)
    position.do(action)
    return action


def test_it_beats_random_play():
    assert all(margin(HeuristicBot(seed), RandomBot(seed), seed) > 0 for seed in range(5))


def test_a_near_tie_goes_the_same_way_on_every_python():
    state = dealt(11, 4, builtin_ruleset("standard@1"))
    for _ in positions(state, [HeuristicBot(11)] * 4, 11):
        pass
    assert [score.total for score in scores(state)] == [81, 64, 50, 79]


def test_it_takes_a_forest_with_the_last_die(last_die):
    step(last_die)
    assert len(last_die.me.forests) == 1


def test_it_does_not_spend_a_die_on_a_forest_that_it_has_won_or_lost(last_die):
    last_die.put(STONE, last_die.space(SPRING, 1))
    last_die.put(STONE, last_die.space(SUMMER, 1), seat=1)
    last_die.put(STONE, last_die.space(SUMMER, 2), seat=1)
    assert last_die.ruleset.spaces[step(last_die).space].forest not in (SPRING, SUMMER)


def test_it_covers_a_rival_with_fire(last_die):
    last_die.pool(FIRE)
    last_die.put(LEAF, last_die.space(SPRING, 0))
    last_die.put(LEAF, last_die.space(SPRING, 3))
    last_die.put(STONE, last_die.space(SPRING, 1), seat=1)
    last_die.put(STONE, last_die.space(SPRING, 2), seat=1)
    step(last_die)
    assert last_die.me.forests == (SPRING,)


def test_it_brews_and_keeps_its_berries():
    position = Position()
    position.stock(shroom=1, berry=2)
    position.place(WATER, position.space(SPRING, 0))
    assert step(position) == actions.Brew(CHEAP, Ingredients(herb=2, shroom=1))


def test_it_drinks_a_potion_that_wins_a_forest(last_die):
    last_die.put(STONE, last_die.space(SPRING, 1), seat=1)
    potion = last_die.hold("banish")
    last_die.place(LEAF, last_die.space(SPRING, 0))
    assert step(last_die) == actions.Drink(potion)
    step(last_die)
    assert last_die.me.forests == (SPRING,)


def test_it_keeps_a_potion_that_would_do_nothing(last_die):
    last_die.hold("banish")
    last_die.place(LEAF, last_die.space(SPRING, 0))
    assert controller(last_die.state, SPRING) == 0
    assert step(last_die) == actions.EndTurn()


def test_it_releases_its_weakest_creature():
    position = Position()
    position.own("o", "c", "k", "q")
    mentor = position.show("p")
    position.place(LEAF, position.village(1))
    position.do(actions.Train(mentor))
    assert step(position) == actions.Release(position.creature("c"))


def test_as_the_warden_it_pays_for_a_tied_forest():
    position = Position(character=Character.WARDEN)
    position.stock(berry=2)
    position.put(LEAF, position.space(SPRING, 0))
    position.put(STONE, position.space(SPRING, 1), seat=1)
    position.end_round()
    assert step(position) == actions.Claim(SPRING)
