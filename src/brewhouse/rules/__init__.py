"""The rules of Brew, as docs/rules.md numbers them. They need no server, clock or random source.

>>> import random
>>> class Dice:
...     def draw(self, label: str, sides: int) -> int:
...         return random.randrange(sides)
>>> state = new_state(builtin_rulesets()["standard"], seat_count=2, characters=False)
>>> log = set_up(state, Dice())
>>> while not state.over:
...     log += advance(state, random.choice(legal_actions(state)), Dice())
>>> replay = new_state(state.ruleset, seat_count=2, characters=False)
>>> for event in log:
...     evolve(replay, event)
>>> replay == state
True
"""

from brewhouse.rules import actions, events
from brewhouse.rules.actions import Action
from brewhouse.rules.chance import Chance
from brewhouse.rules.control import controller
from brewhouse.rules.errors import IllegalActionError, RulesetError
from brewhouse.rules.events import Event
from brewhouse.rules.evolution import evolve
from brewhouse.rules.foresight import Outcome, foresee
from brewhouse.rules.guessing import guess_hidden
from brewhouse.rules.legal import legal_actions, stand_in
from brewhouse.rules.loading import builtin_rulesets, load_ruleset
from brewhouse.rules.pieces import (
    Cause,
    Character,
    Choice,
    ChoiceKind,
    Face,
    Ingredient,
    Ingredients,
    Manner,
    Season,
)
from brewhouse.rules.play import advance, decide, set_up
from brewhouse.rules.ruleset import Creature, Forest, Potion, Ruleset, Space, ruleset_from_content
from brewhouse.rules.scoring import Score, scores
from brewhouse.rules.state import HIDDEN, RULES_VERSION, Holdings, State, new_state

__all__ = [
    "HIDDEN",
    "RULES_VERSION",
    "Action",
    "Cause",
    "Chance",
    "Character",
    "Choice",
    "ChoiceKind",
    "Creature",
    "Event",
    "Face",
    "Forest",
    "Holdings",
    "IllegalActionError",
    "Ingredient",
    "Ingredients",
    "Manner",
    "Outcome",
    "Potion",
    "Ruleset",
    "RulesetError",
    "Score",
    "Season",
    "Space",
    "State",
    "actions",
    "advance",
    "builtin_rulesets",
    "controller",
    "decide",
    "events",
    "evolve",
    "foresee",
    "guess_hidden",
    "legal_actions",
    "load_ruleset",
    "new_state",
    "ruleset_from_content",
    "scores",
    "set_up",
    "stand_in",
]
