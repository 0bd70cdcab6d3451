"""The answers to each kind of choice, and when one is asked (3.5)."""

from collections.abc import Callable, Iterator
from itertools import combinations, product, starmap

from brewhouse.rules import actions, events, potions
from brewhouse.rules.actions import Action
from brewhouse.rules.control import tied_for_control
from brewhouse.rules.creatures import berries_instead_of_training
from brewhouse.rules.pieces import (
    BASIC_INGREDIENTS,
    ELEMENT_FACES,
    FORAGE_FACES,
    Choice,
    ChoiceKind,
    DieId,
    Ingredient,
    Season,
    faces_of_die_showing,
)
from brewhouse.rules.placements import placements
from brewhouse.rules.resolution import Resolution
from brewhouse.rules.scorching import scorchable
from brewhouse.rules.state import State

_SEASONS = tuple(Season)
_MANDATORY = {ChoiceKind.GATHER, ChoiceKind.RELEASE, ChoiceKind.RESERVE}


def answers(state: State, choice: Choice) -> list[Action]:
    options = list(_OPTIONS[choice.kind](state, choice))
    # A Potion's power must be used once it is drunk. The same Move from a Creature is a "may".
    drunk = choice.cause is not None and choice.cause.potion is not None
    if not drunk and choice.kind not in _MANDATORY:
        options.append(actions.Decline())
    return options


def has_options(state: State, choice: Choice) -> bool:
    return next(_OPTIONS[choice.kind](state, choice), None) is not None


def ask_next(play: Resolution) -> bool:
    """Opens the first queued choice that has something to choose from, if there is one."""
    state = play.state
    while play.queue:
        choice = play.queue.pop(0)
        if choice.cause is not None and choice.cause.creature in state.seats[choice.seat].released:
            continue
        if choice.kind is ChoiceKind.RESERVE:
            potions.reveal(play)
        if has_options(state, choice):
            play.emit(events.ChoiceOpened(choice, tuple(play.queue)))
            return True
    return False


def _gather(state: State, choice: Choice) -> Iterator[Action]:
    return map(actions.Take, BASIC_INGREDIENTS)


def _train(state: State, choice: Choice) -> Iterator[Action]:
    for season in _SEASONS:
        if season in state.shown:
            yield actions.Train(state.shown[season])
    if berries_instead_of_training(state, choice.seat):
        yield actions.Take(Ingredient.BERRY)


def _release(state: State, choice: Choice) -> Iterator[Action]:
    return map(actions.Release, state.seats[choice.seat].creatures)


def _reserve(state: State, choice: Choice) -> Iterator[Action]:
    yield from map(actions.Reserve, state.market)
    if state.revealed is not None:
        yield actions.Reserve(state.revealed)


def _trade(state: State, choice: Choice) -> Iterator[Action]:
    for give in BASIC_INGREDIENTS:
        if state.seats[choice.seat].ingredients.count(give):
            yield from (actions.Trade(give, take) for take in BASIC_INGREDIENTS if take is not give)


def _scorch(state: State, choice: Choice) -> Iterator[Action]:
    return (actions.Scorch(space.id) for space in scorchable(state))


def _scorch_forest(state: State, choice: Choice) -> Iterator[Action]:
    forests = {space.forest for space in scorchable(state)}
    return (actions.ScorchForest(forest) for forest in state.row if forest in forests)


def _move(state: State, choice: Choice) -> Iterator[Action]:
    if dice := _placed_forage_dice(state):
        spaces = [space.id for space in state.empty_forest_spaces()]
        yield from starmap(actions.Move, product(dice, spaces))


def _change(state: State, choice: Choice) -> Iterator[Action]:
    showing = {state.faces[die] for die in state.seats[choice.seat].pool}
    for face in FORAGE_FACES + ELEMENT_FACES:
        if face in showing:
            others = [other for other in faces_of_die_showing(face) if other is not face]
            yield from (actions.TurnDie(face, other) for other in others)


def _swap(state: State, choice: Choice) -> Iterator[Action]:
    for die, other in combinations(_placed_forage_dice(state), 2):
        if state.faces[die] is state.faces[other] and state.owner(die) != state.owner(other):
            yield actions.Swap(die, other)


def _reroll(state: State, choice: Choice) -> Iterator[Action]:
    pool = state.seats[choice.seat].pool
    for size in range(1, len(pool) + 1):
        yield from map(actions.Reroll, combinations(pool, size))


def _dispel(state: State, choice: Choice) -> Iterator[Action]:
    return (actions.SetAside(die) for die in state.placed_dice() if state.owner(die) is None)


def _banish(state: State, choice: Choice) -> Iterator[Action]:
    return map(actions.SetAside, state.placed_dice())


def _return(state: State, choice: Choice) -> Iterator[Action]:
    return (actions.TakeBack(die) for die in state.placed_dice() if state.owner(die) == choice.seat)


def _haste(state: State, choice: Choice) -> Iterator[Action]:
    owed = 0 if state.placed else 1
    if len(state.seats[choice.seat].pool) > owed:
        yield from placements(state, choice.seat)


def _claim(state: State, choice: Choice) -> Iterator[Action]:
    if state.seats[choice.seat].ingredients.berry >= state.ruleset.numbers.warden_price:
        for forest in state.row:
            if tied_for_control(state, forest, choice.seat):
                yield actions.Claim(forest)


def _buy_points(state: State, choice: Choice) -> Iterator[Action]:
    if choice.cause is not None and choice.cause.creature is not None:
        power = state.ruleset.creatures[choice.cause.creature].power
        # Berries alone pay for any ingredient, so one payment can turn up several times.
        yield from dict.fromkeys(power.round_end_offers(state.seats[choice.seat].ingredients))


def _placed_forage_dice(state: State) -> list[DieId]:
    return [die for die in state.placed_dice() if state.faces[die] in FORAGE_FACES]


_OPTIONS: dict[ChoiceKind, Callable[[State, Choice], Iterator[Action]]] = {
    ChoiceKind.GATHER: _gather,
    ChoiceKind.TRAIN: _train,
    ChoiceKind.RELEASE: _release,
    ChoiceKind.RESERVE: _reserve,
    ChoiceKind.TRADE: _trade,
    ChoiceKind.SCORCH: _scorch,
    ChoiceKind.SCORCH_FOREST: _scorch_forest,
    ChoiceKind.MOVE: _move,
    ChoiceKind.CHANGE: _change,
    ChoiceKind.SWAP: _swap,
    ChoiceKind.REROLL: _reroll,
    ChoiceKind.DISPEL: _dispel,
    ChoiceKind.BANISH: _banish,
    ChoiceKind.RETURN: _return,
    ChoiceKind.HASTE: _haste,
    ChoiceKind.CLAIM: _claim,
    ChoiceKind.BUY_POINTS: _buy_points,
}
