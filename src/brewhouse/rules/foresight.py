"""What an action is certain to do, and whether it could be undone."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec import Struct

from brewhouse.rules import events
from brewhouse.rules.actions import Action
from brewhouse.rules.events import Event
from brewhouse.rules.pieces import Choice
from brewhouse.rules.play import resolve
from brewhouse.rules.resolution import Resolution
from brewhouse.rules.state import State

# The first names a card that was not really drawn. The second names others' hidden cards, and
# comes only just before a draw.
_UNCERTAIN = (events.CreatureShown, events.PotionsRecycled)


class Outcome(Struct, frozen=True):
    events: list[Event]
    """Those that follow whatever is drawn, and whatever the other seats hold."""
    choices: list[Choice]
    """Those that are then asked, or wait to be."""
    draws: bool
    passes: bool
    """Whether those events end the turn, or give the move to another seat."""

    @property
    def final(self) -> bool:
        """Whether the action can't be undone."""
        return self.draws or self.passes


class _UnknownDrawError(Exception):
    pass


class _NoChance:
    asked = False

    def draw(self, label: str, sides: int) -> int:
        """Which Creature is turned up changes nothing else in an action. Any other draw can."""
        self.asked = True
        if not label.startswith("creature/"):
            raise _UnknownDrawError
        return 0


def foresee(state: State, action: Action, legal: Sequence[Action] | None = None) -> Outcome:
    """Works an action out as far as it goes without chance. `state` is left as it is."""
    after, chance = state.copy(), _NoChance()
    play = Resolution(after, chance)
    with suppress(_UnknownDrawError):
        resolve(play, action, legal)
    certain = [event for event in play.events if not isinstance(event, _UNCERTAIN)]
    turn_over = (after.turn, after.turn_seat) != (state.turn, state.turn_seat)
    choices = [*after.choices[:1], *play.queue]
    return Outcome(certain, choices, chance.asked, turn_over or after.to_act != state.to_act)
