"""Training (7.1 to 7.3), and the gains that Creatures react to."""

from brewhouse.rules import events
from brewhouse.rules.chance import pick
from brewhouse.rules.pieces import (
    Cause,
    Choice,
    ChoiceKind,
    CreatureId,
    Ingredient,
    Ingredients,
    Season,
    Seat,
)
from brewhouse.rules.resolution import Resolution
from brewhouse.rules.ruleset import Creature
from brewhouse.rules.state import State


def show_next(play: Resolution, season: Season) -> None:
    state = play.state
    if pile := state.piles[season]:
        printed = sum([card.season is season for card in state.ruleset.creatures.values()])
        label = f"creature/{season}/{printed - len(pile)}"
        play.emit(events.CreatureShown(pick(play.chance, label, pile)))


def train(play: Resolution, seat: Seat, creature: CreatureId) -> None:
    state = play.state
    play.emit(events.CreatureTrained(seat, creature))
    show_next(play, state.ruleset.creatures[creature].season)
    for card in state.creatures_taking_part(seat):
        award_points(play, seat, card, card.power.points_for_training())
    if len(state.seats[seat].creatures) > state.creature_limit(seat):
        play.queue.insert(0, Choice(ChoiceKind.RELEASE, seat))


def berries_instead_of_training(state: State, seat: Seat) -> int:
    cards = state.creatures_taking_part(seat)
    return sum([card.power.berries_instead_of_training() for card in cards])


def forgo_training(play: Resolution, seat: Seat) -> None:
    for card in play.state.creatures_taking_part(seat):
        award_berries(play, seat, card, card.power.berries_instead_of_training())


def gather(play: Resolution, seat: Seat, ingredients: Ingredients, cause: Cause | None) -> None:
    """Takes ingredients during a placement, where some may turn into Berries (7.5 d)."""
    play.emit(events.IngredientsGained(seat, ingredients, cause))
    for card in play.state.creatures_taking_part(seat):
        ripe = card.power.ripens()
        if ripe is not None and ingredients.count(ripe):
            ingredients -= Ingredients.of(ripe)
            reason = Cause(creature=card.id)
            play.emit(events.IngredientTraded(seat, ripe, Ingredient.BERRY, reason))


def award_berries(play: Resolution, seat: Seat, card: Creature, berries: int) -> None:
    if berries:
        gain = Ingredients(berry=berries)
        play.emit(events.IngredientsGained(seat, gain, Cause(creature=card.id)))


def award_points(play: Resolution, seat: Seat, card: Creature, points: int) -> None:
    if points:
        play.emit(events.PointsGained(seat, points, Cause(creature=card.id)))
