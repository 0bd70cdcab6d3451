"""Who controls a Forest (9.1), and which Forests the Warden can claim (8.3)."""

from collections.abc import Iterable

from brewhouse.rules.pieces import ForestId, Seat
from brewhouse.rules.state import State


def controller(state: State, forest: ForestId) -> Seat | None:
    """The seat that would claim this Forest now, if any."""
    leaders = _leaders(_counting_dice(state, forest))
    return leaders[0] if len(leaders) == 1 else None


def tied_for_control(state: State, forest: ForestId, seat: Seat) -> bool:
    """Whether `seat` has dice that count here, and others equal them but none has more."""
    leaders = _leaders(_counting_dice(state, forest))
    return len(leaders) > 1 and seat in leaders


def _counting_dice(state: State, forest: ForestId) -> Iterable[Seat | None]:
    """The owner of each stack's top die. Element dice count together, for None."""
    stacks = state.stacks
    spaces = state.ruleset.forests[forest].spaces
    return [state.owner(stacks[space.id][-1]) for space in spaces if space.id in stacks]


def _leaders(owners: Iterable[Seat | None]) -> list[Seat | None]:
    counts: dict[Seat | None, int] = {}
    for owner in owners:
        counts[owner] = counts.get(owner, 0) + 1
    most = max(counts.values(), default=0)
    return [owner for owner, count in counts.items() if count == most]
