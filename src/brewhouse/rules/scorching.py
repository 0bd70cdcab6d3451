"""Scorching (1.4, 4.10)."""

from collections.abc import Sequence

from brewhouse.rules import events
from brewhouse.rules.creatures import award_berries
from brewhouse.rules.pieces import Cause, ForestId, Seat, SpaceId
from brewhouse.rules.resolution import Resolution
from brewhouse.rules.ruleset import Space
from brewhouse.rules.state import State


def scorchable(state: State) -> list[Space]:
    return state.empty_forest_spaces() if state.scorch_tokens else []


def scorchable_in(state: State, forest: ForestId) -> list[SpaceId]:
    """The spaces that scorching a whole Forest reaches before the tokens run out."""
    spaces = [space.id for space in state.empty_forest_spaces() if space.forest == forest]
    return spaces[: state.scorch_tokens]


def scorch(play: Resolution, seat: Seat, spaces: Sequence[SpaceId], cause: Cause | None) -> None:
    first_time = not play.state.has_scorched
    for space in spaces:
        play.emit(events.SpaceScorched(seat, space, cause))
    if first_time:
        for card in play.state.creatures_taking_part(seat):
            award_berries(play, seat, card, card.power.berries_for_first_scorch())
