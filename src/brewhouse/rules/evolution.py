"""How each event changes a state. Nothing here checks, decides or draws."""

from collections.abc import Callable
from typing import Any, TypeVar, get_type_hints

from brewhouse.rules import events
from brewhouse.rules.pieces import DieId, ForestId, Ingredients, PotionId, SpaceId
from brewhouse.rules.state import State

_Effect = TypeVar("_Effect", bound=Callable[[State, Any], None])
_EFFECTS: dict[type[events.Event], Callable[[State, Any], None]] = {}


def evolve(state: State, event: events.Event) -> None:
    """Applies an event in place. It trusts that the rules gave this event in this state."""
    _EFFECTS[type(event)](state, event)


def _effect(function: _Effect) -> _Effect:
    """Like `singledispatch`, whose overhead would be half the cost of replaying a game."""
    _EFFECTS[get_type_hints(function)["event"]] = function
    return function


@_effect
def _(state: State, event: events.CharacterDealt) -> None:
    state.seats[event.seat].character = event.character


@_effect
def _(state: State, event: events.RoundStarted) -> None:
    state.round, state.first_seat, state.night = event.round, event.first_seat, event.night
    state.dealt = state.aside = ()
    state.stacks = {}
    state.scorched = frozenset()
    state.recycled = False


@_effect
def _(state: State, event: events.DiceRolled) -> None:
    state.faces.update(zip(event.dice, event.faces, strict=True))
    if event.cause is None:
        state.seats[event.seat].pool = event.dice
    else:
        state.rerolls += 1


@_effect
def _(state: State, event: events.ForestDealt) -> None:
    state.forest_deck = _without(state.forest_deck, event.forest)
    state.dealt += (event.forest,)
    state.row += (event.forest,)


@_effect
def _(state: State, event: events.PotionDealt) -> None:
    if event.revealed:
        state.revealed = None
    else:
        _draw(state, event.potion)
    state.market += (event.potion,)


@_effect
def _(state: State, event: events.PotionRevealed) -> None:
    _draw(state, event.potion)
    state.revealed = event.potion


@_effect
def _(state: State, event: events.CreatureShown) -> None:
    season = state.ruleset.creatures[event.creature].season
    state.piles[season] = _without(state.piles[season], event.creature)
    state.shown[season] = event.creature


@_effect
def _(state: State, event: events.TurnStarted) -> None:
    state.turn += 1
    state.turn_seat = event.seat
    _reset_turn(state)


@_effect
def _(state: State, event: events.DiePlaced) -> None:
    holdings = state.seats[event.seat]
    if event.pay is not None:
        holdings.ingredients -= Ingredients.of(event.pay)
    holdings.pool = _without(holdings.pool, event.die)
    _put(state, event.die, event.space)
    state.resting = ()
    if event.cause is None:
        state.placed = True


@_effect
def _(state: State, event: events.DieMoved) -> None:
    _lift(state, event.die, event.from_space)
    _put(state, event.die, event.to_space)


@_effect
def _(state: State, event: events.DiceSwapped) -> None:
    traded = {event.die: event.other_die, event.other_die: event.die}
    for space in {event.space, event.other_space}:
        state.stacks[space] = tuple(traded.get(die, die) for die in state.stacks[space])


@_effect
def _(state: State, event: events.DieTurned) -> None:
    state.faces[event.die] = event.to_face


@_effect
def _(state: State, event: events.DieReturned) -> None:
    _lift(state, event.die, event.from_space)
    holdings = state.seats[event.seat]
    holdings.pool = tuple(sorted((*holdings.pool, event.die)))


@_effect
def _(state: State, event: events.DieSetAside) -> None:
    _lift(state, event.die, event.from_space)
    state.aside += (event.die,)


@_effect
def _(state: State, event: events.SpaceScorched) -> None:
    state.scorched |= {event.space}
    state.has_scorched = True


@_effect
def _(state: State, event: events.IngredientsGained) -> None:
    state.seats[event.seat].ingredients += event.ingredients


@_effect
def _(state: State, event: events.IngredientTraded) -> None:
    state.seats[event.seat].ingredients += Ingredients.of(event.take) - Ingredients.of(event.give)
    if event.cause is not None and (creature := event.cause.creature):
        state.resting += (creature,)


@_effect
def _(state: State, event: events.PointsGained) -> None:
    holdings = state.seats[event.seat]
    holdings.tokens += event.points
    if event.payment is not None:
        holdings.ingredients -= event.payment


@_effect
def _(state: State, event: events.PotionBrewed) -> None:
    holdings = state.seats[event.seat]
    if event.reserved:
        holdings.reserved = _without(holdings.reserved, event.potion)
    else:
        state.market = _without(state.market, event.potion)
    holdings.ingredients -= event.payment
    holdings.hand += (event.potion,)
    state.brewed = True


@_effect
def _(state: State, event: events.PotionReserved) -> None:
    if event.revealed:
        state.revealed = None
    else:
        state.market = _without(state.market, event.potion)
    state.seats[event.seat].reserved += (event.potion,)


@_effect
def _(state: State, event: events.PotionDrunk) -> None:
    holdings = state.seats[event.seat]
    holdings.hand = _without(holdings.hand, event.potion)
    holdings.drunk += (event.potion,)
    state.drank = True


@_effect
def _(state: State, event: events.PotionsRecycled) -> None:
    holdings = state.seats[event.seat]
    holdings.drunk = ()
    holdings.tokens += event.points
    state.potion_deck = tuple(sorted(state.potion_deck + event.potions))
    state.recycled = True


@_effect
def _(state: State, event: events.CreatureTrained) -> None:
    del state.shown[state.ruleset.creatures[event.creature].season]
    state.seats[event.seat].creatures += (event.creature,)
    state.resting += (event.creature,)


@_effect
def _(state: State, event: events.CreatureReleased) -> None:
    holdings = state.seats[event.seat]
    holdings.creatures = _without(holdings.creatures, event.creature)
    holdings.released += (event.creature,)


@_effect
def _(state: State, event: events.RoundEnded) -> None:
    state.turn_seat = None
    _reset_turn(state)


@_effect
def _(state: State, event: events.ForestClaimed) -> None:
    _remove_forest(state, event.forest)
    holdings = state.seats[event.seat]
    holdings.forests += (event.forest,)
    if event.payment is not None:
        holdings.ingredients -= event.payment


@_effect
def _(state: State, event: events.ForestDiscarded) -> None:
    _remove_forest(state, event.forest)


@_effect
def _(state: State, event: events.ChoiceOpened) -> None:
    state.choices = (event.choice, *event.queued)


@_effect
def _(state: State, event: events.ChoiceSettled) -> None:
    state.choices = ()


@_effect
def _(state: State, event: events.GameEnded) -> None:
    state.over = True


def _without(items: tuple[int, ...], item: int) -> tuple[int, ...]:
    index = items.index(item)
    return items[:index] + items[index + 1 :]


def _draw(state: State, potion: PotionId) -> None:
    state.potion_deck = _without(state.potion_deck, potion)
    state.potions_drawn += 1


def _put(state: State, die: DieId, space: SpaceId) -> None:
    state.stacks[space] = (*state.stacks.get(space, ()), die)


def _lift(state: State, die: DieId, space: SpaceId) -> None:
    if rest := _without(state.stacks.pop(space), die):
        state.stacks[space] = rest


def _remove_forest(state: State, forest: ForestId) -> None:
    state.row = _without(state.row, forest)
    spaces = state.ruleset.forests[forest].space_ids
    state.scorched = state.scorched.difference(spaces)
    for space in spaces:
        state.aside += state.stacks.pop(space, ())


def _reset_turn(state: State) -> None:
    state.placed = state.brewed = state.drank = state.has_scorched = False
    state.resting = ()
