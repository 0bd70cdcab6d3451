"""Why a tournament call is refused, with what a client should do about it."""

from collections.abc import Iterator
from contextlib import contextmanager

from brewhouse.names import BadNameError
from brewhouse.tournament import errors
from brewhouse.tournament.roster.sheet import RosterError
from brewhouse_server.reasons import Code, CommonReason, Reason


class TournamentReason(Reason):
    TOURNAMENT_NOT_FOUND = Code.NOT_FOUND, "Check the id against ListTournaments."
    TOURNAMENT_STATE = (
        Code.FAILED_PRECONDITION,
        "Show the message, and read the tournament again: it isn't at a point that allows this.",
    )
    TOURNAMENT_FORBIDDEN = (
        Code.PERMISSION_DENIED,
        "Heed `you_judge` and `entrants_hidden`. For an invitation, ask the organiser.",
    )
    TOURNAMENT_TOO_NEW = Code.UNAVAILABLE, "Repeat the call. An upgrade is under way."
    ROUND_NOT_PAIRED = Code.OUT_OF_RANGE, "Ask for a round up to `round_number`."
    ROSTER_INVALID = Code.INVALID_ARGUMENT, "Show the message, which names the row to fix."
    ENTRANT_NAME_TAKEN = Code.ALREADY_EXISTS, "Ask for a name that no other entrant has."
    ENTRY_CODE_NOT_FOUND = Code.NOT_FOUND, "Check the code, or ask a judge for a new one."


@contextmanager
def as_api_errors() -> Iterator[None]:
    try:
        yield
    except RosterError as error:
        raise TournamentReason.ROSTER_INVALID.error(str(error)) from None
    except (errors.InvalidError, BadNameError) as error:
        raise CommonReason.BAD_REQUEST.error(str(error)) from None
    except errors.UntimelyError as error:
        raise TournamentReason.TOURNAMENT_STATE.error(str(error)) from None
    except errors.ForbiddenError as error:
        raise TournamentReason.TOURNAMENT_FORBIDDEN.error(str(error)) from None
    except errors.UnknownVersionError as error:
        raise TournamentReason.TOURNAMENT_TOO_NEW.error(str(error)) from None
