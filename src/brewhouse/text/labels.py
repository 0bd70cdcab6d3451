"""What a seat is asked, and what each of its actions is called."""

from collections.abc import Iterator

from brewhouse.rules import Action, Ingredient, Manner, State, actions, events, foresee
from brewhouse.rules.creatures import berries_instead_of_training
from brewhouse.rules.placing import extra_harvests, manner_of, replaces_a_die, reward_of
from brewhouse.rules.scorching import scorchable_in
from brewhouse.text import arguments
from brewhouse.text.english import ENGLISH
from brewhouse.v1.board_pb2 import Text

_say = ENGLISH.say
_Words = tuple[str, dict[str, object]]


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
    key, values = _label(state, seat, action)
    return _say(key, bonus=";".join(_bonuses(state, seat, action)), **values)


def _bonuses(state: State, seat: int, action: Action) -> Iterator[str]:
    """What the seat's Creatures add to an action, beyond what its own words say."""
    if not state.seats[seat].creatures:
        return
    says_its_gains = isinstance(action, actions.Place | actions.Take)
    outcome = foresee(state, action, legal=[action])
    for event in outcome.events:
        match event:
            case events.RoundEnded():
                return
            # Once the round's turns are over, Berries come whatever is chosen.
            case events.IngredientsGained() if not says_its_gains and state.turn_seat is not None:
                yield arguments.ingredients(event.ingredients)
            case events.IngredientTraded() if says_its_gains:
                yield f"ripen={event.give}"
            case events.PointsGained(payment=None):
                yield f"points={event.points}"
    if isinstance(action, actions.Place):
        den = state.ruleset.spaces[action.space].creature
        for choice in outcome.choices:
            if choice.cause and choice.cause.creature not in (None, den):
                yield choice.kind


def _words(key: str, /, **values: object) -> _Words:
    return key, values


def _label(state: State, seat: int, action: Action) -> _Words:
    match action:
        case actions.Place():
            return _placement(state, seat, action)
        case actions.EndTurn():
            return _words("action.end_turn")
        case actions.Decline():
            return _words("action.decline")
        case actions.Take(Ingredient.BERRY):
            return _words("action.take.berries", berries=berries_instead_of_training(state, seat))
        case actions.Take(ingredient):
            return _words("action.take", ingredient=ingredient)
        case actions.Trade(give, take):
            return _words("action.trade", give=give, take=take)
        case actions.BuyPoints(payment, points):
            return _words(
                "action.buy_points", points=points, payment=arguments.ingredients(payment)
            )
    return _about_a_card(state, action) or _about_dice(state, action)


def _placement(state: State, seat: int, action: actions.Place) -> _Words:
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
    return _words(key, **values)


def _about_a_card(state: State, action: Action) -> _Words | None:
    ruleset = state.ruleset
    match action:
        case actions.Brew(potion, payment):
            card, paid = ruleset.potions[potion], arguments.ingredients(payment)
            return _words("action.brew", potion=card.name, points=card.points, payment=paid)
        case actions.Drink(potion):
            card = ruleset.potions[potion]
            return _words("action.drink", potion=card.name, power=card.power)
        case actions.Reserve(potion):
            card = ruleset.potions[potion]
            cost = arguments.ingredients(card.cost)
            return _words("action.reserve", potion=card.name, points=card.points, cost=cost)
        case actions.Train(creature):
            trained = ruleset.creatures[creature]
            return _words("action.train", creature=trained.name, season=trained.season)
        case actions.Release(creature):
            return _words("action.release", creature=ruleset.creatures[creature].name)
        case actions.Scorch(space):
            return _words("action.scorch", space=arguments.location(ruleset, space))
        case actions.ScorchForest(forest):
            count = len(scorchable_in(state, forest))
            return _words("action.scorch_forest", forest=ruleset.forests[forest].name, count=count)
        case actions.Claim(forest):
            claimed, price = ruleset.forests[forest], ruleset.numbers.warden_price
            return _words("action.claim", forest=claimed.name, points=claimed.points, berries=price)
    return None


def _about_dice(state: State, action: Action) -> _Words:
    def where(die: int) -> str:
        return arguments.location(state.ruleset, state.space_of(die))

    faces, owner = state.faces, state.owner
    match action:
        case actions.TurnDie(face, to_face):
            return _words("action.turn_die", face=face, to_face=to_face)
        case actions.Reroll(dice):
            return _words("action.reroll", faces=",".join(faces[die] for die in dice))
        case actions.Move(die, space):
            to = arguments.location(state.ruleset, space)
            return _words(
                "action.move", seat=owner(die), face=faces[die], from_space=where(die), to_space=to
            )
        case actions.Swap(die, other):
            return _words(
                "action.swap",
                face=faces[die],
                seat=owner(die),
                space=where(die),
                other_seat=owner(other),
                other_space=where(other),
            )
        case actions.SetAside(die) if owner(die) is None:
            return _words("action.set_aside.element", face=faces[die], space=where(die))
        case actions.SetAside(die):
            return _words("action.set_aside", seat=owner(die), face=faces[die], space=where(die))
        case actions.TakeBack(die):
            return _words("action.take_back", face=faces[die], space=where(die))
    raise TypeError(f"{action!r} is not an action.")
