"""What the server is to do next by itself, and when."""

from enum import Enum, auto
from typing import NamedTuple

from brewhouse.tournament.rounds import contenders
from brewhouse.tournament.state import HOPEFUL, Phase, State, Table

_WAIT_FOR_PLAYERS_MS = 3_600_000


class Step(Enum):
    OPEN_CHECK_IN = auto()
    START = auto()
    MISS_START = auto()
    CALL_TIME = auto()
    PAIR_OR_FINISH = auto()


class Due(NamedTuple):
    step: Step
    time_ms: int


def next_due(state: State) -> Due | None:
    settings = state.settings
    if state.phase is Phase.REGISTRATION and (start_ms := settings.start_time_ms):
        if not state.check_in_open:
            return Due(Step.OPEN_CHECK_IN, start_ms - settings.check_in_seconds * 1000)
        # A club night starts when its second player walks in, but not days later.
        if count_present(state) >= 2 and state.time_ms <= start_ms + _WAIT_FOR_PLAYERS_MS:
            return Due(Step.START, start_ms)
        if not state.start_missed:
            return Due(Step.START if count_present(state) >= 2 else Step.MISS_START, start_ms)
    if limited := timed_tables(state):
        return Due(Step.CALL_TIME, min(table.end_time_ms for table in limited))
    time_ms = next_round_time_ms(state)
    return None if time_ms is None else Due(Step.PAIR_OR_FINISH, time_ms)


def count_present(state: State) -> int:
    hopeful = (entrant for entrant in state.entrants if entrant.status in HOPEFUL)
    return sum(entrant.checked_in or not state.settings.check_in_required for entrant in hopeful)


def timed_tables(state: State) -> list[Table]:
    """Those whose time limit is running."""
    running = state.phase is Phase.RUNNING and not state.paused
    tables = state.open_tables() if running else ()
    return [table for table in tables if table.end_time_ms and not table.time_called]


def overdue_tables(state: State, now_ms: int) -> list[int]:
    return [table.number for table in timed_tables(state) if table.end_time_ms <= now_ms]


def is_between_rounds(state: State) -> bool:
    return state.phase is Phase.RUNNING and all(one.is_complete for one in state.rounds[-1:])


def next_round_time_ms(state: State) -> int | None:
    """When the server is to pair the next round or end the tournament, if that is up to it."""
    if state.paused or not is_between_rounds(state) or (state.held and not state.finishing_early):
        return None
    if not state.rounds or len(contenders(state)) < 2:
        return 0
    if state.settings.manual_rounds:
        return None
    return state.last_result_time_ms + state.settings.break_seconds * 1000
