"""The checks of a player's actions, which previews and moves share."""

from collections.abc import Sequence

from brewhouse import rules, wire
from brewhouse.game.errors import RefusedError
from brewhouse.game.game import Game
from brewhouse.game.referee import Refusal, out_of_turn
from brewhouse.v1.actions_pb2 import Action
from brewhouse_engine.games.views import awaits_move
from brewhouse_engine.reasons import GameReason, refusal_error
from brewhouse_server.reasons import ApiError, CommonReason

MOST_ACTIONS = 32


def decode(action: Action) -> rules.Action:
    try:
        return wire.decode_action(action)
    except wire.MalformedActionError as error:
        raise GameReason.MALFORMED_ACTION.error(str(error)) from None


def decode_draft(actions: Sequence[Action]) -> list[rules.Action]:
    if len(actions) > MOST_ACTIONS:
        raise CommonReason.BAD_REQUEST.error(f"A draft can have at most {MOST_ACTIONS} actions.")
    draft: list[rules.Action] = []
    try:
        for action in actions:
            draft.append(decode(action))
    except ApiError as error:
        raise _at_position(error, len(draft)) from None
    return draft


def require_turn(game: Game, seat: int) -> None:
    """The referee would take a stand-in's move for the seat, but its player may not make one."""
    if awaits_move(game, seat):
        return
    if game.seats[seat].departure_version and not game.result:
        raise RefusedError(Refusal.SEAT_LEFT, "You have left this game.")
    raise out_of_turn(game)


def require_current_turn(game: Game, seat: int, version: int, expected_hash: bytes = b"") -> None:
    """For a call that only reads, and so has no referee to refuse it."""
    if version != game.version or expected_hash not in (b"", game.hash):
        raise stale(game, version)
    try:
        require_turn(game, seat)
    except RefusedError as refusal:
        raise refusal_error(refusal) from None


def follow(
    state: rules.State, draft: Sequence[rules.Action]
) -> list[tuple[rules.State, rules.Outcome]]:
    """Each action's outcome, with the state that its certain events lead to."""
    steps = []
    for index, action in enumerate(draft):
        try:
            outcome = rules.foresee(state, action)
        except rules.IllegalActionError as error:
            raise _at_position(GameReason.ILLEGAL_ACTION.error(str(error)), index) from None
        if outcome.final and index < len(draft) - 1:
            too_early = GameReason.FINAL_ACTION_NOT_LAST.error("It is final, so it must come last.")
            raise _at_position(too_early, index)
        state = state.copy()
        for event in outcome.events:
            rules.evolve(state, event)
        steps.append((state, outcome))
    return steps


def leave_open(state: rules.State, draft: Sequence[rules.Action]) -> rules.State:
    """The state after a draft whose player must still be to act."""
    for index, (after, outcome) in enumerate(follow(state, draft)):
        if outcome.final:
            final = GameReason.FINAL_ACTION_NOT_LAST.error("It is final, so nothing can follow it.")
            raise _at_position(final, index)
        state = after
    return state


def stale(game: Game, version: int) -> ApiError:
    if version == game.version:
        return other_history(version)
    sentence = f"You chose at version {version}, but the game is at version {game.version}."
    return GameReason.STALE_VERSION.error(sentence)


def other_history(version: int) -> ApiError:
    sentence = f"Version {version} of this game is not the one that you chose at."
    return GameReason.STALE_VERSION.error(sentence)


def _at_position(error: ApiError, index: int) -> ApiError:
    placed = ApiError(error.code, error.reason, f"`actions[{index}]`: {error.message}")
    placed.metadata["action_index"] = str(index)
    return placed
