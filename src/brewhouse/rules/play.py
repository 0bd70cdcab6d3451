"""Turns an action into events."""

from collections.abc import Sequence

from brewhouse.rules import actions, creatures, dice, events, placing, potions, rounds, scorching
from brewhouse.rules.actions import Action
from brewhouse.rules.chance import Chance
from brewhouse.rules.choices import ask_next
from brewhouse.rules.events import Event
from brewhouse.rules.legal import legal_actions, optional_actions
from brewhouse.rules.pieces import Choice, Ingredient, Ingredients, Seat
from brewhouse.rules.refusals import refusal
from brewhouse.rules.resolution import Resolution
from brewhouse.rules.state import State


def set_up(state: State, chance: Chance, first_seat: Seat | None = None) -> list[Event]:
    """Deals a `new_state` in place, up to the first turn, and returns what happened.

    With no `first_seat`, chance picks it.
    """
    if state.round:
        raise ValueError("The game has already been dealt.")
    play = Resolution(state, chance)
    rounds.deal(play, first_seat)
    return play.events


def decide(state: State, action: Action, chance: Chance) -> list[Event]:
    """What would follow from an action. `state` is left as it is."""
    return advance(state.copy(), action, chance)


def advance(
    state: State, action: Action, chance: Chance, legal: Sequence[Action] | None = None
) -> list[Event]:
    """Plays an action in place, up to the next decision, and returns what happened.

    Pass `legal` if you already have this state's `legal_actions`. An action that is not among
    them raises `IllegalActionError`, and changes nothing.
    """
    play = Resolution(state, chance)
    resolve(play, action, legal)
    return play.events


def resolve(play: Resolution, action: Action, legal: Sequence[Action] | None) -> None:
    state = play.state
    seat = state.to_act
    if seat is None or action not in (legal_actions(state) if legal is None else legal):
        raise refusal(state, action)

    answered = None
    if state.choices:
        answered, *play.queue = state.choices
        play.emit(events.ChoiceSettled())
    _perform(play, seat, action, answered)

    if ask_next(play):
        return
    if answered is not None and state.turn_seat is None:
        rounds.resume_round_end(play, answered)
    elif isinstance(action, actions.EndTurn) or _nothing_left_to_do(state, seat):
        rounds.end_turn(play, seat)


def _nothing_left_to_do(state: State, seat: Seat) -> bool:
    return state.placed and next(optional_actions(state, seat), None) is None


def _perform(play: Resolution, seat: Seat, action: Action, answered: Choice | None) -> None:
    state = play.state
    cause = None if answered is None else answered.cause
    match action:
        case actions.Place():
            placing.place(play, seat, action, haste=cause)
        case actions.Brew():
            potions.brew(play, seat, action)
        case actions.Drink():
            potions.drink(play, seat, action.potion)
        case actions.Train():
            creatures.train(play, seat, action.creature)
        case actions.Decline():
            # "Up to three times" is the same choice queued three times. One pass ends it.
            play.queue = [choice for choice in play.queue if choice != answered]
        case actions.Take(ingredient=Ingredient.BERRY):
            creatures.forgo_training(play, seat)
        case actions.Take():
            creatures.gather(play, seat, Ingredients.of(action.ingredient), cause)
        case actions.Release():
            play.emit(events.CreatureReleased(seat, action.creature))
        case actions.Reserve():
            potions.reserve(play, seat, action.potion)
        case actions.Trade():
            play.emit(events.IngredientTraded(seat, action.give, action.take, cause))
        case actions.Scorch():
            scorching.scorch(play, seat, [action.space], cause)
        case actions.ScorchForest():
            scorching.scorch(play, seat, scorching.scorchable_in(state, action.forest), cause)
        case actions.TurnDie():
            dice.turn(play, seat, action, cause)
        case actions.Move():
            dice.move(play, seat, action.die, action.space, cause)
        case actions.Swap():
            dice.swap(play, seat, action.die, action.other_die, cause)
        case actions.Reroll():
            dice.roll(play, seat, action.dice, cause)
        case actions.SetAside():
            dice.set_aside(play, seat, action.die, cause)
        case actions.TakeBack():
            dice.take_back(play, seat, action.die, cause)
        case actions.Claim():
            price = Ingredients(berry=state.ruleset.numbers.warden_price)
            rounds.claim(play, seat, action.forest, price)
        case actions.BuyPoints():
            play.emit(events.PointsGained(seat, action.points, cause, action.payment))
