"""What the engine relies on, at every level."""

import doctest
import json
import os
import subprocess
import sys

import pytest

import brewhouse.bots
from brewhouse.bots import BOT_LEVELS, HeuristicBot, RandomBot, SearchBot, built_in_bot
from brewhouse.bots.expert import ExpertBot
from brewhouse.rules import builtin_rulesets, legal_actions, ruleset_from_content
from tests.bots.games import ask, dealt, margin, positions
from tests.rules.position import content_of


def quick_bots(seed):
    return [RandomBot(seed), HeuristicBot(seed), SearchBot(seed, playouts=2, think_seconds=600)]


def test_the_example_in_the_package_runs():
    assert doctest.testmod(brewhouse.bots) == (0, 5)


def test_each_level_has_its_bot():
    bots = [built_in_bot(level, seed=3, think_seconds=0.25) for level in BOT_LEVELS]
    assert bots == [
        RandomBot(3),
        HeuristicBot(3),
        SearchBot(3, think_seconds=0.25),
        ExpertBot(think_seconds=0.25),
    ]


def test_an_unknown_level_names_the_known_ones():
    with pytest.raises(ValueError, match="random, heuristic, search"):
        built_in_bot("wizard", seed=0, think_seconds=1)


@pytest.mark.parametrize("ruleset", builtin_rulesets().values(), ids=builtin_rulesets())
@pytest.mark.parametrize("seats", [2, 3, 4])
def test_the_heuristic_answers_wherever_random_play_leads(ruleset, seats):
    state = dealt(seats, seats, ruleset, characters=True)
    for position in positions(state, [RandomBot(seats)] * seats):
        assert ask(HeuristicBot(), position) in legal_actions(position)


def test_every_level_plays_a_ruleset_with_other_numbers():
    document = json.loads(builtin_rulesets()["tabletop"].content)
    document["numbers"] |= {"forage_dice": 1, "element_dice": 1, "scorch_tokens": 0}
    document["numbers"] |= {"creature_limit": 1, "market_size": 1, "starting_berries": 20}
    state = dealt(1, 3, ruleset_from_content(content_of(document)), characters=True)
    assert sum(1 for _ in positions(state, quick_bots(1))) >= 3 * 2 * 4


def test_a_new_bot_plays_as_the_old_one_would_and_neither_changes_what_it_is_shown():
    veterans = quick_bots(5)
    for move, state in enumerate(positions(dealt(5), [RandomBot(1)] * 2)):
        if move % 16 == 0:
            seen, legal = state.seen_by(state.to_act), legal_actions(state)
            chosen = [bot.choose(seen, legal) for bot in veterans]
            assert chosen == [bot.choose(seen, legal) for bot in quick_bots(5)]
            assert (seen, legal) == (state.seen_by(state.to_act), legal_actions(state))


def test_another_process_plays_the_same_game():
    script = (
        "from tests.bots.games import *; from brewhouse.bots import *;"
        "print(margin(HeuristicBot(2), RandomBot(2), 2))"
    )
    environment = os.environ | {"PYTHONHASHSEED": "7", "PYTHONPATH": os.pathsep.join(sys.path)}
    printed = subprocess.check_output([sys.executable, "-c", script], env=environment)
    assert int(printed) == margin(HeuristicBot(2), RandomBot(2), 2)


def test_the_random_bot_can_choose_anything():
    state = dealt(1)
    legal = legal_actions(state)
    assert {RandomBot(seed).choose(state, legal) for seed in range(1000)} == set(legal)


def test_one_seed_does_not_tie_the_random_bot_to_one_index():
    bot = RandomBot(0)
    assert len({bot.choose(state, range(10)) for state in positions(dealt(1), [bot] * 2)}) == 10
