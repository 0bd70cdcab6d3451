"""Who controls a Forest (9.1), and which Forests the Warden can claim (8.3)."""

from brewhouse.rules.pieces import ForestId, Seat
from brewhouse.rules.state import State


def controller(state: State, forest: ForestId) -> Seat | None:
    """The seat that would claim this Forest now, if any."""
    return majority(_counting_dice(state, forest))


def majority(owners: list[Seat | None]) -> Seat | None:
    """The seat that outnumbers all others, given the owners of a Forest's top dice."""
    leaders = _leaders(owners)
    return leaders[0] if len(leaders) == 1 else None


def tied_for_control(state: State, forest: ForestId, seat: Seat) -> bool:
    """Whether `seat` has dice that count here, and others equal them but none has more."""
    leaders = _leaders(_counting_dice(state, forest))
    return len(leaders) > 1 and seat in leaders


def _counting_dice(state: State, forest: ForestId) -> list[Seat | None]:
    """The owner of each stack's top die. Element dice count together, for None."""
    stacks = state.stacks
    spaces = state.ruleset.forests[forest].space_ids
    return [state.owner(stacks[space][-1]) for space in spaces if space in stacks]


def _leaders(owners: list[Seat | None]) -> list[Seat | None]:
    most = max(map(owners.count, owners), default=0)
    return [owner for owner in set(owners) if owners.count(owner) == most]
