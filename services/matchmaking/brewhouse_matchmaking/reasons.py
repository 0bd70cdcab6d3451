"""Why matchmaking refuses a call, with what a client should do about it."""

from collections.abc import Iterator
from contextlib import contextmanager

from brewhouse.names import BadNameError
from brewhouse.tournament import errors
from brewhouse.tournament.roster.sheet import RosterError
from brewhouse_server.reasons import Code, CommonReason, Reason


class QueueReason(Reason):
    TICKET_NOT_FOUND = (
        Code.NOT_FOUND,
        "Look for a game with ListMyGames, and create a new ticket if there is none.",
    )
    TICKET_MATCHED = Code.FAILED_PRECONDITION, "Call GetTicket for the game, and join it."
    NO_SHOW_COOLDOWN = (
        Code.RESOURCE_EXHAUSTED,
        "Show the player how long to wait. Tables and bots are still open to them.",
    )


class TableReason(Reason):
    TABLE_NOT_FOUND = Code.NOT_FOUND, "Ask the player to check the code, or for a new one."
    TOO_MANY_WRONG_CODES = Code.RESOURCE_EXHAUSTED, "Wait as long as the error says."
    TOO_MANY_TABLES = Code.RESOURCE_EXHAUSTED, "Leave one of the tables from ListMyTables."
    TOO_MANY_INVITATIONS = Code.RESOURCE_EXHAUSTED, "Share the table's code instead."
    TABLE_FULL = Code.FAILED_PRECONDITION, "Choose another table, or wait for a seat."
    TABLE_STARTED = (
        Code.FAILED_PRECONDITION,
        "Call GetTable for the game. Join it if the player has a seat.",
    )
    TABLE_CLOSED = Code.FAILED_PRECONDITION, "Choose or create another table."
    TABLE_NOT_READY = Code.FAILED_PRECONDITION, "Wait for another player, or seat a bot."
    TABLE_RATED = Code.FAILED_PRECONDITION, "Create a casual table to play with bots."
    TABLE_IS_REMATCH = Code.FAILED_PRECONDITION, "Create a table to play with other seats."
    TABLE_IS_CHALLENGE = Code.FAILED_PRECONDITION, "Create a table to play with other seats."
    NOT_WELCOME = Code.PERMISSION_DENIED, "Choose another table."
    NOT_AT_TABLE = Code.PERMISSION_DENIED, "Join the table first."
    NOT_THE_HOST = Code.PERMISSION_DENIED, "Offer this only to the table's `host_player_id`."
    NO_REMATCH = (
        Code.FAILED_PRECONDITION,
        "Show the message. A rematch needs a game that is over, outside a tournament, and all "
        "of its players.",
    )


class HistoryReason(Reason):
    FEED_REWOUND = (
        Code.OUT_OF_RANGE,
        "The server was restored from a backup. Forget the changes after the `position` in the "
        "error's metadata, and go on from its `cursor`.",
    )
    NOT_THAT_APP = Code.PERMISSION_DENIED, "Use the app's secret key, or leave `app_id` out."
    RESULT_NOT_FOUND = Code.NOT_FOUND, "Check the id. To stop a game that goes on, call it off."


class OfferReason(Reason):
    """Reasons about invitations, challenges and friend requests."""

    PLAYER_GONE = Code.FAILED_PRECONDITION, "Show the message, and stop offering that player."
    OFFER_UNWANTED = Code.PERMISSION_DENIED, "Show the message. A table's code still works."
    TOO_MANY_OFFERS = Code.RESOURCE_EXHAUSTED, "Wait as long as the error says."
    TOO_MANY_FRIENDS = Code.RESOURCE_EXHAUSTED, "Remove a friend, or take a request back."


class BlockReason(Reason):
    TOO_MANY_BLOCKS = Code.RESOURCE_EXHAUSTED, "Unblock somebody first."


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
