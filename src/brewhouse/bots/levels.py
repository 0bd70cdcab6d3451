"""The built-in bots, by name."""

from brewhouse.bots.bot import Bot
from brewhouse.bots.heuristic import HeuristicBot
from brewhouse.bots.random_bot import RandomBot
from brewhouse.bots.search import SearchBot

BOT_LEVELS = ("random", "heuristic", "search", "expert")
"""From the weakest to the strongest."""


def built_in_bot(name: str, seed: int, think_seconds: float) -> Bot:
    """The bot of one of the `BOT_LEVELS`. Only the last two have a use for `think_seconds`.

    It costs next to nothing to build and keeps nothing between moves, so a new one can take over
    a game at any point.
    """
    match name:
        case "random":
            return RandomBot(seed)
        case "heuristic":
            return HeuristicBot(seed)
        case "search":
            return SearchBot(seed, think_seconds=think_seconds)
        case "expert":
            # It brings NumPy, which would slow the start of every command.
            from brewhouse.bots.expert import ExpertBot

            return ExpertBot(think_seconds=think_seconds)
    raise ValueError(f"There is no built-in bot {name!r}. Choose from {', '.join(BOT_LEVELS)}.")
