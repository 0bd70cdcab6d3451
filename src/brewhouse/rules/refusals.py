"""Explains why an action is not legal. It only explains: `legal_actions` alone decides."""

from brewhouse.rules.actions import Action, Brew, Decline, Drink, EndTurn, Place, TurnDie
from brewhouse.rules.errors import IllegalActionError
from brewhouse.rules.legal import legal_actions
from brewhouse.rules.pieces import FORAGE_FACES, Character, Face, Seat
from brewhouse.rules.state import State

REASONS = {
    "GAME_NOT_STARTED": "The game has not been dealt yet.",
    "GAME_OVER": "The game is over.",
    "CHOICE_OPEN": "You have a choice to settle first.",
    "CHOICE_REQUIRED": "You can't pass on this choice.",
    "NOT_AN_OPTION": "That is not one of the answers to this choice.",
    "NO_CHOICE_OPEN": "That answers a choice, but you have none to make.",
    "MUST_PLACE": "You must place a die before you end your turn.",
    "ALREADY_PLACED": "You have already placed a die this turn.",
    "ALREADY_BREWED": "You have already brewed a Potion this turn.",
    "ALREADY_DRANK": "You have already drunk a Potion this turn.",
    "NO_SUCH_DIE": "No die in your pool shows that face.",
    "NO_SUCH_SPACE": "That space is not on the table, or is not yours to use.",
    "SPACE_SCORCHED": "That space is scorched.",
    "SPACE_OCCUPIED": "That space is taken, and this die can't go on top.",
    "WRONG_FACE": "That space needs a die with another face.",
    "CANNOT_AFFORD": "You don't have the ingredients for that.",
    "WRONG_PAYMENT": "That is not a way to pay for it.",
    "POTION_NOT_OFFERED": "That Potion is not in the market or in your reserve.",
    "POTION_NOT_IN_HAND": "That Potion is not in your hand.",
    "POTION_HAS_NO_USE": "That Potion has nothing to act on now.",
    "NO_SUCH_POWER": "You have no power that turns a die that way.",
}


def refusal(state: State, action: Action) -> IllegalActionError:
    reason = _reason(state, action)
    return IllegalActionError(reason, REASONS[reason])


def _reason(state: State, action: Action) -> str:
    seat = state.to_act
    if seat is None:
        return "GAME_OVER" if state.over else "GAME_NOT_STARTED"
    if state.choices:
        if isinstance(action, Decline):
            return "CHOICE_REQUIRED"
        if type(action) not in map(type, legal_actions(state)):
            return "CHOICE_OPEN"
        return _placing(state, seat, action) if isinstance(action, Place) else "NOT_AN_OPTION"
    match action:
        case Place():
            return "ALREADY_PLACED" if state.placed else _placing(state, seat, action)
        case Brew():
            return "ALREADY_BREWED" if state.brewed else _brewing(state, seat, action)
        case Drink() if state.drank:
            return "ALREADY_DRANK"
        case Drink():
            in_hand = action.potion in state.seats[seat].hand
            return "POTION_HAS_NO_USE" if in_hand else "POTION_NOT_IN_HAND"
        case TurnDie():
            return "NO_SUCH_POWER" if _has_die(state, seat, action.face) else "NO_SUCH_DIE"
        case EndTurn():
            return "MUST_PLACE"
    return "NO_CHOICE_OPEN"


def _placing(state: State, seat: Seat, action: Place) -> str:
    holdings = state.seats[seat]
    space = state.ruleset.spaces.get(action.space)
    if not _has_die(state, seat, action.face):
        return "NO_SUCH_DIE"
    if space is None or not (
        space.forest in state.row or space.creature in holdings.creatures or space in state.village
    ):
        return "NO_SUCH_SPACE"
    if space.id in state.scorched:
        return "SPACE_SCORCHED"
    if Place(action.face, action.space) not in legal_actions(state):
        in_forest = space.forest is not None
        climbing = holdings.character is Character.CLIMBER and action.face in FORAGE_FACES
        if space.id in state.stacks and not (in_forest and climbing and action.pay):
            return "SPACE_OCCUPIED"
        if not (in_forest and action.pay):
            return "WRONG_FACE"
    if action.pay is not None and not holdings.ingredients.count(action.pay):
        return "CANNOT_AFFORD"
    return "WRONG_PAYMENT"


def _brewing(state: State, seat: Seat, action: Brew) -> str:
    if action.potion not in state.market + state.seats[seat].reserved:
        return "POTION_NOT_OFFERED"
    brewable = [other.potion for other in legal_actions(state) if isinstance(other, Brew)]
    return "WRONG_PAYMENT" if action.potion in brewable else "CANNOT_AFFORD"


def _has_die(state: State, seat: Seat, face: Face) -> bool:
    return any(state.faces[die] is face for die in state.seats[seat].pool)
