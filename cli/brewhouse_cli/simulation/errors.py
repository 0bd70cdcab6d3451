"""What can go wrong in a simulation."""

from traceback import extract_tb

from brewhouse.errors import BrewhouseError


class SimulationError(BrewhouseError):
    """The options don't make a simulation, or a bot can't be loaded or can't play."""


def describe_crash(error: BaseException) -> str:
    """What someone's own code raised, and on which line, for its author."""
    text = f"{type(error).__name__}: {error}" if str(error) else type(error).__name__
    # The first frame is the one of ours that caught it.
    frames = extract_tb(error.__traceback__)[1:]
    theirs = [frame for frame in frames if "importlib" not in frame.filename]
    return f"{text} ({theirs[-1].filename}, line {theirs[-1].lineno})" if theirs else text
