"""Where a die can go (3.6, 4, 5)."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import filterfalse

from brewhouse.rules.actions import Place
from brewhouse.rules.pieces import (
    ELEMENT_FACES,
    FORAGE_FACES,
    Character,
    Face,
    Ingredient,
    Seat,
    SpaceId,
)
from brewhouse.rules.ruleset import Ruleset, Space
from brewhouse.rules.state import State


class _Way(dict[SpaceId, Place]):
    """One way to place a die, with its action for each space whose printing allows it."""

    def on(self, spaces: Iterable[SpaceId]) -> Iterator[Place]:
        return filter(None, map(self.get, spaces))


class _Ways:
    """What the printed spaces allow a face. That never changes, so it is worked out once."""

    def __init__(self, face: Face, spaces: Iterable[Space]) -> None:
        self.face = face
        self.free, self.taming = _Way(), _Way()
        self.forcing, self.forcing_by_berry, self.climbing = _Way(), _Way(), _Way()
        for space in spaces:
            for_a_berry = Place(face, space.id, Ingredient.BERRY)
            in_forest = space.forest is not None
            if face in space.faces or space.unlimited or (in_forest and face in ELEMENT_FACES):
                self.free[space.id] = Place(face, space.id)
                if space.ingredient is not None:
                    self.taming[space.id] = for_a_berry
            elif in_forest:
                self.forcing_by_berry[space.id] = for_a_berry
                if space.ingredient is not None:
                    self.forcing[space.id] = Place(face, space.id, space.ingredient)
            if in_forest and face in FORAGE_FACES:
                self.climbing[space.id] = for_a_berry


@lru_cache(maxsize=64)
def _ways_by_face(ruleset: Ruleset) -> list[_Ways]:
    return [_Ways(face, ruleset.spaces.values()) for face in FORAGE_FACES + ELEMENT_FACES]


def placements(state: State, seat: Seat) -> list[Place]:
    """By face; for each, the Village and Creatures, then Forests for free, then for a price."""
    holdings, stacks = state.seats[seat], state.stacks
    stock = holdings.ingredients
    showing = set(map(state.faces.get, holdings.pool))
    dens = [card.space for card in state.active_creatures(seat) if card.space is not None]
    outside = [s.id for s in (*state.village, *dens) if s.id not in stacks or s.unlimited]
    in_forests = state.forest_space_ids()
    empty = list(filterfalse(stacks.__contains__, in_forests))
    occupied = list(filter(stacks.__contains__, in_forests))
    affordable = stock.kinds()
    taming = stock.berry and holdings.character is Character.TAMER
    climbing = stock.berry and holdings.character is Character.CLIMBER

    actions: list[Place] = []
    for ways in _ways_by_face(state.ruleset):
        if ways.face not in showing:
            continue
        reachable = empty + _open_though_occupied(state, seat, ways.face, occupied)
        actions += ways.free.on(outside + reachable)
        if taming:
            actions += ways.taming.on(reachable)
        if affordable and ways.face in FORAGE_FACES:
            actions += [place for place in ways.forcing.on(empty) if place.pay in affordable]
            if stock.berry:
                actions += ways.forcing_by_berry.on(empty)
            if climbing:
                actions += ways.climbing.on(occupied)
    return actions


def _open_though_occupied(
    state: State, seat: Seat, face: Face, occupied: list[SpaceId]
) -> list[SpaceId]:
    if face is Face.FIRE:
        return occupied
    if face is Face.WIND:
        return [space for space in occupied if state.owner(state.stacks[space][-1]) == seat]
    return []
