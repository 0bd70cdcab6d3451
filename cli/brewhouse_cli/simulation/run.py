"""Plays a plan through."""

import signal
import sys
import time
from contextlib import redirect_stdout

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
    with progress, redirect_stdout(sys.stderr):
        for fixture in progress.track(plan.fixtures(), plan.games, description="Playing"):
            try:
                game = play(fixture)
            except KeyboardInterrupt:
                if not tally.games:
                    raise
                break
            tally.add(game)
    return report_of(tally, time.process_time() - started)
