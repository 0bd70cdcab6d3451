"""Where a die can go, and what follows (3.6, 4, 5)."""

from brewhouse.rules import dice, events
from brewhouse.rules.actions import Place
from brewhouse.rules.creatures import gather
from brewhouse.rules.pieces import (
    ELEMENT_FACES,
    FORAGE_FACES,
    Cause,
    Character,
    Choice,
    ChoiceKind,
    CreatureId,
    Face,
    Ingredient,
    Ingredients,
    Manner,
    Seat,
)
from brewhouse.rules.resolution import Resolution
from brewhouse.rules.ruleset import Space
from brewhouse.rules.state import Holdings, State

_FACES = FORAGE_FACES + ELEMENT_FACES
_UNREWARDED = (Manner.FORCED, Manner.CLIMBED)


def placements(state: State, seat: Seat) -> list[Place]:
    """By face; for each, the Village and Creatures, then Forests for free, then for a price."""
    holdings, stacks = state.seats[seat], state.stacks
    showing = {state.faces[die] for die in holdings.pool}
    dens = [card.space for card in state.active_creatures(seat) if card.space is not None]
    outside = [s for s in (*state.village, *dens) if s.id not in stacks or s.unlimited]
    in_forests = state.forest_spaces()
    empty = [space for space in in_forests if space.id not in stacks]
    occupied = [space for space in in_forests if space.id in stacks]

    actions: list[Place] = []
    for face in _FACES:
        if face not in showing:
            continue
        actions += [Place(face, s.id) for s in outside if face in s.faces or not s.faces]
        if face in FORAGE_FACES:
            rewarding = [space for space in empty if face in space.faces]
            priced = _forced(holdings, face, empty) + _climbing(holdings, face, occupied)
        else:
            rewarding = empty + _open_to_element(state, seat, face, occupied)
            priced = []
        actions += [Place(face, space.id) for space in rewarding]
        actions += _taming(holdings, face, rewarding) + priced
    return actions


def _open_to_element(state: State, seat: Seat, face: Face, occupied: list[Space]) -> list[Space]:
    if face is Face.FIRE:
        return occupied
    if face is Face.WIND:
        return [space for space in occupied if state.owner(state.stacks[space.id][-1]) == seat]
    return []


def _forced(holdings: Holdings, face: Face, empty: list[Space]) -> list[Place]:
    stock = holdings.ingredients
    unlike = [space for space in empty if face not in space.faces]
    actions = [
        Place(face, space.id, space.ingredient)
        for space in unlike
        if space.ingredient is not None and stock.count(space.ingredient)
    ]
    return actions + _for_a_berry(holdings, face, unlike)


def _climbing(holdings: Holdings, face: Face, occupied: list[Space]) -> list[Place]:
    if holdings.character is not Character.CLIMBER:
        return []
    return _for_a_berry(holdings, face, occupied)


def _taming(holdings: Holdings, face: Face, rewarding: list[Space]) -> list[Place]:
    if holdings.character is not Character.TAMER:
        return []
    return _for_a_berry(holdings, face, [s for s in rewarding if s.ingredient is not None])


def _for_a_berry(holdings: Holdings, face: Face, spaces: list[Space]) -> list[Place]:
    if not holdings.ingredients.berry:
        return []
    berry = Ingredient.BERRY
    return [Place(face, space.id, berry) for space in spaces]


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
