"""What follows when a die is placed (3.6, 4, 5)."""

from brewhouse.rules import dice, events
from brewhouse.rules.actions import Place
from brewhouse.rules.creatures import gather
from brewhouse.rules.pieces import (
    ELEMENT_FACES,
    FORAGE_FACES,
    Cause,
    Choice,
    ChoiceKind,
    CreatureId,
    Face,
    Ingredients,
    Manner,
    Seat,
)
from brewhouse.rules.resolution import Resolution
from brewhouse.rules.ruleset import Space
from brewhouse.rules.state import State

_UNREWARDED = (Manner.FORCED, Manner.CLIMBED)


def manner_of(state: State, action: Place) -> Manner | None:
    """How a legal placement enters its space, or None for the ordinary way."""
    space = state.ruleset.spaces[action.space]
    if space.forest is None:
        return None
    occupied = space.id in state.stacks
    if action.face in FORAGE_FACES:
        if occupied:
            return Manner.CLIMBED
        if action.face not in space.faces:
            return Manner.FORCED
    if action.pay is not None:
        return Manner.TAMED
    if occupied:
        return Manner.COVERED if action.face is Face.FIRE else Manner.REPLACED
    return None


def replaces_a_die(state: State, action: Place) -> bool:
    """Whether a legal placement is Wind that sends a die back to the pool, tamed or not."""
    in_forest = state.ruleset.spaces[action.space].forest is not None
    return action.face is Face.WIND and in_forest and action.space in state.stacks


def reward_of(state: State, action: Place) -> tuple[Ingredients, tuple[ChoiceKind, ...]]:
    """What the space gives a legal placement, and what it asks, before any Creature's power."""
    space, manner = state.ruleset.spaces[action.space], manner_of(state, action)
    if manner in _UNREWARDED:
        return Ingredients(), ()
    if manner is Manner.TAMED:
        return Ingredients(), (ChoiceKind.TRAIN,)
    if action.face is Face.WATER and space.ingredient is not None:
        return Ingredients.of(space.ingredient, 1 + state.ruleset.numbers.water_bonus), ()
    return space.gives, space.choices


def extra_harvests(state: State, seat: Seat, space: Space) -> list[tuple[CreatureId, Ingredients]]:
    """What each of the seat's Creatures adds when it gathers from this space (7.5 j)."""
    if space.forest is None or space.ingredient is None:
        return []
    seasons = state.ruleset.forests[space.forest].seasons
    return [
        (card.id, Ingredients.of(space.ingredient, extra))
        for card in state.active_creatures(seat)
        if (extra := card.power.extra_harvest(seasons))
    ]


def place(play: Resolution, seat: Seat, action: Place, haste: Cause | None) -> None:
    state = play.state
    space, manner = state.ruleset.spaces[action.space], manner_of(state, action)
    gives, choices = reward_of(state, action)
    cause = Cause(space=space.id) if space.creature is None else Cause(creature=space.creature)

    if replaces_a_die(state, action):
        dice.take_back(play, seat, state.stacks[space.id][-1], cause)
    die = state.die_showing(seat, action.face)
    play.emit(events.DiePlaced(seat, die, action.face, space.id, manner, action.pay, haste))

    if gives.total:
        gather(play, seat, gives, cause)
        for creature, extra in extra_harvests(state, seat, space):
            gather(play, seat, extra, Cause(creature=creature))
    if space.clears_elements:
        _clear_elements(play, seat, cause)
    play.queue += [Choice(kind, seat, cause) for kind in choices]
    _queue_powers(play, seat, space)


def _clear_elements(play: Resolution, seat: Seat, cause: Cause) -> None:
    state = play.state
    for space in state.forest_spaces():
        for die in state.stacks.get(space.id, ()):
            if state.faces[die] in ELEMENT_FACES:
                dice.set_aside(play, seat, die, cause)


def _queue_powers(play: Resolution, seat: Seat, space: Space) -> None:
    if space.creature is not None:
        return
    state = play.state
    for card in state.active_creatures(seat):
        if space.forest is None:
            kind = card.power.choice_after_village()
        else:
            kind = card.power.choice_after_forest(state.ruleset.forests[space.forest].seasons)
        if kind is not None:
            play.queue.append(Choice(kind, seat, Cause(creature=card.id)))
