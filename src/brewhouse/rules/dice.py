"""Rolling dice, and what powers do to them."""

from collections.abc import Sequence

from brewhouse.rules import events
from brewhouse.rules.actions import TurnDie
from brewhouse.rules.chance import pick
from brewhouse.rules.pieces import ELEMENT_FACES, FORAGE_FACES, Cause, DieId, Seat, SpaceId
from brewhouse.rules.resolution import Resolution


def roll(play: Resolution, seat: Seat, dice: Sequence[DieId], cause: Cause | None = None) -> None:
    """Rolls at the start of a round, or again for a `cause`."""
    state = play.state
    reroll = 0 if cause is None else state.rerolls + 1
    faces = tuple(
        pick(
            play.chance,
            f"roll/{state.round}/{seat}/{die}/{reroll}",
            ELEMENT_FACES if state.owner(die) is None else FORAGE_FACES,
        )
        for die in dice
    )
    play.emit(events.DiceRolled(seat, tuple(dice), faces, cause))


def turn(play: Resolution, seat: Seat, action: TurnDie, cause: Cause | None) -> None:
    """Turns a die for a Potion's `cause`, or else by the oldest Creature that allows it."""
    if cause is None:
        cards = play.state.active_creatures(seat)
        cause = Cause(creature=next(card.id for card in cards if action in card.power.die_turns()))
    die = play.state.die_showing(seat, action.face)
    play.emit(events.DieTurned(seat, die, action.face, action.to_face, cause))


def move(play: Resolution, seat: Seat, die: DieId, space: SpaceId, cause: Cause | None) -> None:
    state = play.state
    play.emit(events.DieMoved(seat, die, state.faces[die], state.space_of(die), space, cause))


def swap(play: Resolution, seat: Seat, die: DieId, other: DieId, cause: Cause | None) -> None:
    state = play.state
    here, there = state.space_of(die), state.space_of(other)
    play.emit(events.DiceSwapped(seat, state.faces[die], die, here, other, there, cause))


def take_back(play: Resolution, seat: Seat, die: DieId, cause: Cause | None) -> None:
    state = play.state
    play.emit(events.DieReturned(seat, die, state.faces[die], state.space_of(die), cause))


def set_aside(play: Resolution, seat: Seat, die: DieId, cause: Cause | None) -> None:
    state = play.state
    play.emit(events.DieSetAside(seat, die, state.faces[die], state.space_of(die), cause))
