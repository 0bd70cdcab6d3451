import json
from itertools import count

import pytest

from brewhouse.bots import RandomBot
from brewhouse.bots.expert import ExpertBot
from brewhouse.rules import builtin_rulesets, legal_actions, ruleset_from_content
from tests.bots.games import ask, dealt, positions
from tests.rules.position import content_of

HASTY = ExpertBot(steps=1, think_seconds=600)


@pytest.mark.parametrize(("seats", "name"), [(2, "tabletop"), (3, "standard"), (4, "tabletop")])
def test_it_plays_a_whole_game_with_characters(seats, name):
    state = dealt(seats, seats, builtin_rulesets()[name], characters=True)
    for _ in positions(state, [HASTY, *[RandomBot(seats)] * (seats - 2), HASTY]):
        pass
    assert state.over


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "numbers",
    [
        {"forage_dice": 1, "element_dice": 0, "scorch_tokens": 0, "creature_limit": 1},
        {"forage_dice": 6, "element_dice": 3, "market_size": 8, "starting_berries": 20},
    ],
    ids=["least", "most"],
)
def test_it_plays_a_hosts_odd_cards(numbers):
    document = json.loads(builtin_rulesets()["standard"].content)
    document["numbers"] |= numbers | {"rounds": 1, "row_sizes": [8, 8, 8]}
    document["forests"] = [
        card | {"min_players": 2, "points": 20 * (at % 2), "spaces": card["spaces"][: 1 + at]}
        for at, card in enumerate(document["forests"][:8])
    ]
    document["potions"] = [card | {"points": 0} for card in document["potions"][:9]]
    state = dealt(1, 3, ruleset_from_content(content_of(document)), characters=True)
    for _ in positions(state, [HASTY] * 3):
        pass
    assert state.over


def test_it_still_moves_when_its_time_has_run_out():
    state, ticks = dealt(1), count()
    assert ask(ExpertBot(clock=lambda: next(ticks) * 60), state) in legal_actions(state)
    assert next(ticks) == 2
