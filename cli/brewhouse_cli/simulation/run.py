"""Plays a plan through."""

import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from brewhouse_cli.simulation.game import play
from brewhouse_cli.simulation.plan import Plan
from brewhouse_cli.simulation.report import Report, report_of
from brewhouse_cli.simulation.tally import Tally

INTERRUPTED = 128 + signal.SIGINT
"""The exit status after Ctrl-C."""


def run(plan: Plan) -> Report:
    """The figures of every game, or after Ctrl-C of those that had finished."""
    tally, console = Tally(plan), Console(stderr=True)
    progress = Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=console,
        transient=True,
        disable=not console.is_terminal,
        redirect_stdout=False,
        refresh_per_second=4,
    )
    started = time.process_time()
    # What a bot prints must not end up among the results.
    with suppress(KeyboardInterrupt), progress, redirect_stdout(sys.stderr):
        for fixture in progress.track(plan.fixtures(), plan.games, description="Playing"):
            game = play(fixture)
            with _ctrl_c_held_back():
                tally.add(game)
    if not tally.games:
        raise KeyboardInterrupt
    return report_of(tally, time.process_time() - started)


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """So that no game is half counted."""
    pressed = []
    usual = signal.signal(signal.SIGINT, lambda *_: pressed.append(True))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
    if pressed:
        signal.raise_signal(signal.SIGINT)
