"""Why the engine refuses a call."""

from brewhouse.game.errors import RefusedError
from brewhouse.game.referee import Refusal
from brewhouse_server.reasons import ApiError, Code, CommonReason, Reason


class GameReason(Reason):
    """Reasons of GameService and GameAdminService."""

    GAME_NOT_FOUND = Code.NOT_FOUND, "No such game exists, or you may not see it."
    NOT_SEATED = Code.PERMISSION_DENIED, "Only the game's own players can do that."
    STALE_VERSION = Code.ABORTED, "Get the current view, and choose again with a new request id."
    REQUEST_ID_REUSED = Code.INVALID_ARGUMENT, "Use a new request id for each action."
    MALFORMED_ACTION = Code.INVALID_ARGUMENT, "Send one of `legal_actions`, or its index."
    ILLEGAL_ACTION = Code.INVALID_ARGUMENT, "Show the message, and offer only `legal_actions`."
    FINAL_ACTION_NOT_LAST = Code.INVALID_ARGUMENT, "End the draft at the action that is named."
    NOT_YOUR_TURN = Code.FAILED_PRECONDITION, "Wait for a view that has `legal_actions`."
    GAME_NOT_STARTED = Code.FAILED_PRECONDITION, "Join, and wait for the others to."
    GAME_OVER = Code.FAILED_PRECONDITION, "Get the view, which has the result."
    GAME_NOT_OVER = Code.FAILED_PRECONDITION, "Ask again when the game has ended."
    NEVER_DEALT = Code.FAILED_PRECONDITION, "Offer no review of a game that has no board."
    NO_HINTS = Code.FAILED_PRECONDITION, "Offer hints only if every other seat is a bot's."
    TOO_MANY_REVIEWS = Code.RESOURCE_EXHAUSTED, "Wait for the delay in `RetryInfo`, or sign in."
    REVIEW_FAILED = Code.INTERNAL, "Ask again in a minute. If it fails again, tell the operator."
    SEAT_LEFT = Code.FAILED_PRECONDITION, "You are out of this game, but can still watch it."
    BAD_ENTROPY = Code.INVALID_ARGUMENT, "Send 16 to 64 random bytes."
    WRONG_COMMITMENT = Code.FAILED_PRECONDITION, "If the server gave you that one, don't trust it."
    BAD_PLEDGE = Code.INVALID_ARGUMENT, "Send the 32 bytes that docs/log-format.md describes."
    NO_PLEDGES = Code.FAILED_PRECONDITION, "Join without a pledge only if the player agrees to."
    ALREADY_PLEDGED = Code.FAILED_PRECONDITION, "Only the device that pledged can join."
    ALREADY_JOINED = Code.FAILED_PRECONDITION, "It is too late to pledge. Follow the game."
    PLEDGE_NOT_OPENED = Code.FAILED_PRECONDITION, "Join with the entropy that you pledged."
    NO_SUCH_VERSION = Code.OUT_OF_RANGE, "Ask for a version up to the game's latest."
    AHEAD_OF_LOG = Code.OUT_OF_RANGE, "The game was restored. Start again from version 0."
    BAD_SETTINGS = Code.INVALID_ARGUMENT, "Fix the game setting that the message names."
    RULESET_NOT_FOUND = Code.NOT_FOUND, "Use a hash from a game or from ListRulesets."
    TOO_MANY_GAMES = Code.RESOURCE_EXHAUSTED, "Finish or resign a game first."
    SANDBOX_OFF = Code.FAILED_PRECONDITION, "Run the server with `brewhouse up --sandbox`."
    GAME_BUSY = Code.UNAVAILABLE, "Repeat the call unchanged."
    LOG_TOO_NEW = Code.UNAVAILABLE, "Repeat the call. The server is being upgraded."
    ARCHIVE_UNAVAILABLE = Code.UNAVAILABLE, "Repeat the call later. Only old games are affected."
    GAME_ID_SPENT = Code.FAILED_PRECONDITION, "Only services see it. Make the game with a new id."
    ARCHIVED_GAME_LOST = Code.DATA_LOSS, "Tell the operator. Other games are not affected."
    LOG_BROKEN = Code.DATA_LOSS, "Tell the operator, who can inspect the game and call it off."


def game_not_found() -> ApiError:
    return GameReason.GAME_NOT_FOUND.error("There is no such game.")


def refusal_error(refusal: RefusedError) -> ApiError:
    if not isinstance(refusal.reason, Refusal):
        return GameReason.ILLEGAL_ACTION.error(str(refusal))
    reason: Reason = GameReason.__members__.get(refusal.reason.name, CommonReason.BAD_REQUEST)
    return reason.error(str(refusal))
