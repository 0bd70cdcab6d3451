"""Seeded random games on the built-in rulesets, for the tests of properties."""

import random
from dataclasses import dataclass
from functools import cache
from itertools import product

from brewhouse.rules import (
    Action,
    State,
    advance,
    legal_actions,
    new_state,
    set_up,
)
from brewhouse.rules.loading import builtin_ruleset

SETTINGS = list(product(["standard", "tabletop"], [2, 3, 4], [False, True]))
LONGEST_GAME = 1000


class Dice:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.labels = []

    def draw(self, label, sides):
        self.labels.append(label)
        return self.random.randrange(sides)


@dataclass
class Step:
    before: State
    legal: list
    action: Action
    events: list
    after: State


@dataclass
class Game:
    undealt: State
    deal: list
    steps: list
    labels: list

    @property
    def events(self):
        return self.deal + [event for step in self.steps for event in step.events]

    @property
    def states(self):
        return [self.steps[0].before] + [step.after for step in self.steps]


def choose(legal, chance):
    """A kind of action first, so that the many placements don't crowd out the rest."""
    kind = chance.choice(list(dict.fromkeys(map(type, legal))))
    options = [action for action in legal if type(action) is kind]
    free = [action for action in options if not getattr(action, "pay", None)]
    return chance.choice(free if free and chance.random() < 0.7 else options)


def play(ruleset, seats, characters, seed):
    undealt, dice = new_state(ruleset, seats, characters), Dice(seed)
    state = undealt.copy()
    game = Game(undealt, set_up(state, dice), [], dice.labels)
    before = state.copy()
    while not state.over:
        assert len(game.steps) < LONGEST_GAME
        legal = legal_actions(state)
        action = choose(legal, dice.random)
        events = advance(state, action, dice)
        game.steps.append(Step(before, legal, action, events, after := state.copy()))
        before = after
    return game


@cache
def games(count=72):
    """Games that go round every ruleset and size of table, with and without Characters.

    They use the first editions, on which these seeds are known to reach every rule.
    """
    if count < 72:
        return games()[:count]
    settings = (SETTINGS[seed % len(SETTINGS)] for seed in range(count))
    return [
        play(builtin_ruleset(f"{name}@1"), seats, characters, seed)
        for seed, (name, seats, characters) in enumerate(settings)
    ]
