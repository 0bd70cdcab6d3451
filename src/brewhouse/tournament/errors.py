"""Why a tournament refuses something."""

from brewhouse.errors import BrewhouseError


class TournamentError(BrewhouseError):
    """A request or an entry that a tournament can't accept."""


class InvalidError(TournamentError):
    """It would be wrong in any tournament, or names something that this one doesn't have."""


class UntimelyError(TournamentError):
    """It doesn't fit the tournament as it stands now."""


class ForbiddenError(TournamentError):
    """It isn't the actor's to do."""


class UnknownVersionError(TournamentError):
    """The log was written by a later release."""

    def __init__(self) -> None:
        super().__init__("This tournament was written by a later release of Brewhouse.")
