"""Programs that play Brew. docs/bots.md shows how to write one.

>>> from brewhouse.rules import builtin_rulesets, legal_actions, new_state, set_up
>>> state = new_state(builtin_rulesets()["standard"], seat_count=2)
>>> _ = set_up(state, SeededChance(7))
>>> bot = built_in_bot("heuristic", seed=1, think_seconds=1.0)
>>> bot.choose(state.seen_by(state.to_act), legal_actions(state)) in legal_actions(state)
True
"""

from brewhouse.bots.bot import Bot
from brewhouse.bots.heuristic import HeuristicBot
from brewhouse.bots.levels import BOT_LEVELS, built_in_bot
from brewhouse.bots.random_bot import RandomBot
from brewhouse.bots.search import SearchBot
from brewhouse.bots.seeded_chance import SeededChance

__all__ = [
    "BOT_LEVELS",
    "Bot",
    "HeuristicBot",
    "RandomBot",
    "SearchBot",
    "SeededChance",
    "built_in_bot",
]
