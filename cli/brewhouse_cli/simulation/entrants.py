"""Finds the bot that a name on the command line stands for."""

import importlib
import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from brewhouse.bots import BOT_LEVELS, Bot, SearchBot, built_in_bot
from brewhouse_cli.simulation.errors import SimulationError, describe_crash


@dataclass(frozen=True)
class Entrant:
    name: str
    build: Callable[[int], Bot]
    """Makes the bot for one seat in one game, from a seed."""


def find_entrant(
    name: str, think_seconds: float, playouts: int, steps: int | None = None
) -> Entrant:
    """A built-in level, or a class or function given as `module:Name` or `file.py:Name`."""
    if name == "search":
        return Entrant(name, partial(SearchBot, think_seconds=think_seconds, playouts=playouts))
    if name == "expert" and steps is not None:
        # It brings NumPy, which would slow the start of every other simulation.
        from brewhouse.bots.expert import ExpertBot

        return Entrant(name, lambda _: ExpertBot(think_seconds=think_seconds, steps=steps))
    if name in BOT_LEVELS:
        return Entrant(name, partial(built_in_bot, name, think_seconds=think_seconds))
    factory = _import(name)
    if _takes_seed(factory):
        return Entrant(name, lambda seed: factory(seed=seed))
    return Entrant(name, lambda _: factory())


def _import(name: str) -> Callable[..., Bot]:
    source, _, attribute = name.rpartition(":")
    if not source or not attribute:
        raise SimulationError(
            f"There is no bot named {name!r}. Choose from {', '.join(BOT_LEVELS)}, "
            "or give your own as module:Class or file.py:Class."
        )
    module_name, folder, file = source, Path.cwd(), None
    if source.endswith(".py"):
        file = Path(source).resolve()
        if not file.is_file():
            raise SimulationError(f"Can't load the bot {name}: there is no file {source}.")
        module_name, folder = file.stem, file.parent
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
    try:
        module = importlib.import_module(module_name)
    except (Exception, SystemExit) as error:
        raise SimulationError(f"Can't load the bot {name}: {describe_crash(error)}.") from error
    if file and Path(getattr(module, "__file__", None) or "").resolve() != file:
        raise SimulationError(
            f"Can't load the bot {name}: another module is named {module_name}. Rename the file."
        )
    factory: Callable[..., Bot] | None = getattr(module, attribute, None)
    if not callable(factory):
        raise SimulationError(
            f"Can't load the bot {name}: {source} has no class or function named {attribute}."
        )
    return factory


def _takes_seed(factory: Callable[..., Bot]) -> bool:
    try:
        return "seed" in inspect.signature(factory).parameters
    except ValueError:
        # A class written in C may have no signature.
        return False
