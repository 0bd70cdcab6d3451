"""What the seat to act may do (3.3 to 3.5)."""

from collections.abc import Iterator, Sequence

from brewhouse.rules.actions import Action, Decline, Drink, EndTurn, Place, TurnDie
from brewhouse.rules.choices import answers, has_options
from brewhouse.rules.pieces import Choice, Seat
from brewhouse.rules.placements import placements
from brewhouse.rules.potions import brews
from brewhouse.rules.state import HIDDEN, State


def legal_actions(state: State) -> Sequence[Action]:
    """Every action that `advance` accepts, once each. Equal states give the same order."""
    if state.choices:
        return answers(state, state.choices[0])
    seat = state.turn_seat
    if seat is None:
        return []
    if state.placed:
        return [*optional_actions(state, seat), EndTurn()]
    return [*placements(state, seat), *optional_actions(state, seat)]


def optional_actions(state: State, seat: Seat) -> Iterator[Action]:
    """What a seat may do in its turn beside placing."""
    holdings = state.seats[seat]
    if not state.brewed:
        yield from brews(state, seat)
    if holdings.hand and not state.drank:
        yield from _drinks(state, seat)
    turns: list[TurnDie] = []
    for card in state.active_creatures(seat):
        turns += card.power.die_turns()
    if turns:
        showing = {state.faces[die] for die in holdings.pool}
        yield from (turn for turn in dict.fromkeys(turns) if turn.face in showing)


def _drinks(state: State, seat: Seat) -> Iterator[Action]:
    usable = {}
    for potion in state.seats[seat].hand:
        if potion != HIDDEN:
            power = state.ruleset.potions[potion].power
            if power not in usable:
                usable[power] = has_options(state, Choice(power, seat))
            if usable[power]:
                yield Drink(potion)


def stand_in(state: State) -> Action:
    """What is played for a seat that has left: as little as possible, and never in a Forest."""
    legal = legal_actions(state)
    if not legal:
        raise ValueError("Nobody is to act.")
    for action in legal:
        if isinstance(action, Decline | EndTurn):
            return action
        if isinstance(action, Place) and state.ruleset.spaces[action.space].unlimited:
            return action
    return legal[0]
