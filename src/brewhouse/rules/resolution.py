"""The working out of one action."""

from brewhouse.rules.chance import Chance
from brewhouse.rules.events import Event
from brewhouse.rules.evolution import evolve
from brewhouse.rules.pieces import Choice
from brewhouse.rules.state import State


class Resolution:
    """Collects an action's events, applying each at once so that the next rule sees its effect."""

    __slots__ = ("chance", "events", "queue", "state")

    def __init__(self, state: State, chance: Chance) -> None:
        self.state = state
        self.chance = chance
        self.events: list[Event] = []
        self.queue: list[Choice] = []
        """The choices that have yet to be asked, in order."""

    def emit(self, event: Event) -> None:
        evolve(self.state, event)
        self.events.append(event)
