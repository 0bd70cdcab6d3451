"""What a seat is asked, and what each of its actions is called."""

from brewhouse.rules import Action, Ingredient, Manner, State, actions
from brewhouse.rules.creatures import berries_instead_of_training
from brewhouse.rules.placing import extra_harvests, manner_of, replaces_a_die, reward_of
from brewhouse.rules.scorching import scorchable_in
from brewhouse.text import arguments
from brewhouse.text.english import ENGLISH
from brewhouse.v1.board_pb2 import Text

_say = ENGLISH.say


def prompt(state: State) -> Text:
    """What the game is waiting for. It is the same for everyone."""
    if state.to_act is None:
        return _say("prompt.over" if state.over else "prompt.undealt")
    if state.choices:
        choice = state.choices[0]
        source = arguments.source(state.ruleset, choice.cause)
        return _say(f"prompt.{choice.kind}", seat=choice.seat, source=source)
    return _say("prompt.finish_turn" if state.placed else "prompt.place", seat=state.to_act)


def action_label(state: State, action: Action) -> Text:
    """A button's words for one of the state's legal actions, with what it costs and gives."""
    seat = state.to_act
    if seat is None:
        raise ValueError("Nobody is to act.")
    match action:
        case actions.Place():
            return _placement(state, seat, action)
        case actions.EndTurn():
            return _say("action.end_turn")
        case actions.Decline():
            return _say("action.decline")
        case actions.Take(Ingredient.BERRY):
            return _say("action.take.berries", berries=berries_instead_of_training(state, seat))
        case actions.Take(ingredient):
            return _say("action.take", ingredient=ingredient)
        case actions.Trade(give, take):
            return _say("action.trade", give=give, take=take)
        case actions.BuyPoints(payment, points):
            return _say("action.buy_points", points=points, payment=arguments.ingredients(payment))
    return _about_a_card(state, action) or _about_dice(state, action)


def _placement(state: State, seat: int, action: actions.Place) -> Text:
    space, manner = state.ruleset.spaces[action.space], manner_of(state, action)
    key = "action.place" if manner is None else f"action.place.{manner}"
    values = {"face": action.face, "space": arguments.location(state.ruleset, space.id)}
    if action.pay is not None:
        values["pay"] = action.pay
    else:
        gives, choices = reward_of(state, action)
        gives = sum((extra for _, extra in extra_harvests(state, seat, space)), gives)
        values["effect"] = arguments.effect(gives, choices, space.clears_elements)
    if replaces_a_die(state, action):
        values["returned"] = state.faces[state.stacks[space.id][-1]]
        if manner is Manner.TAMED:
            key = "action.place.tamed_replaced"
    return _say(key, **values)


def _about_a_card(state: State, action: Action) -> Text | None:
    ruleset = state.ruleset
    match action:
        case actions.Brew(potion, payment):
            card, paid = ruleset.potions[potion], arguments.ingredients(payment)
            return _say("action.brew", potion=card.name, points=card.points, payment=paid)
        case actions.Drink(potion):
            card = ruleset.potions[potion]
            return _say("action.drink", potion=card.name, power=card.power)
        case actions.Reserve(potion):
            card = ruleset.potions[potion]
            cost = arguments.ingredients(card.cost)
            return _say("action.reserve", potion=card.name, points=card.points, cost=cost)
        case actions.Train(creature):
            trained = ruleset.creatures[creature]
            return _say("action.train", creature=trained.name, season=trained.season)
        case actions.Release(creature):
            return _say("action.release", creature=ruleset.creatures[creature].name)
        case actions.Scorch(space):
            return _say("action.scorch", space=arguments.location(ruleset, space))
        case actions.ScorchForest(forest):
            count = len(scorchable_in(state, forest))
            return _say("action.scorch_forest", forest=ruleset.forests[forest].name, count=count)
        case actions.Claim(forest):
            claimed, price = ruleset.forests[forest], ruleset.numbers.warden_price
            return _say("action.claim", forest=claimed.name, points=claimed.points, berries=price)
    return None


def _about_dice(state: State, action: Action) -> Text:
    def where(die: int) -> str:
        return arguments.location(state.ruleset, state.space_of(die))

    faces, owner = state.faces, state.owner
    match action:
        case actions.TurnDie(face, to_face):
            return _say("action.turn_die", face=face, to_face=to_face)
        case actions.Reroll(dice):
            return _say("action.reroll", faces=",".join(faces[die] for die in dice))
        case actions.Move(die, space):
            to = arguments.location(state.ruleset, space)
            return _say(
                "action.move", seat=owner(die), face=faces[die], from_space=where(die), to_space=to
            )
        case actions.Swap(die, other):
            return _say(
                "action.swap",
                face=faces[die],
                seat=owner(die),
                space=where(die),
                other_seat=owner(other),
                other_space=where(other),
            )
        case actions.SetAside(die) if owner(die) is None:
            return _say("action.set_aside.element", face=faces[die], space=where(die))
        case actions.SetAside(die):
            return _say("action.set_aside", seat=owner(die), face=faces[die], space=where(die))
        case actions.TakeBack(die):
            return _say("action.take_back", face=faces[die], space=where(die))
    raise TypeError(f"{action!r} is not an action.")
