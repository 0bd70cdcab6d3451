"""What matchmaking puts in the journal, so that a restore can't undo it."""

from enum import StrEnum

from brewhouse_server.journal import Fact

MATCHMAKING = "matchmaking"


class Kind(StrEnum):
    GAMES_VOIDED = "games voided"
    """The games' ids."""
    CODE_ENDED = "entry code ended"
    """The tournament, the entrant, and the serial of a code that is dead."""

    def fact(self, *values: str) -> Fact:
        return Fact(MATCHMAKING, self.value, values)
