"""Brewing, reserving and the Potion deck (6)."""

from brewhouse.rules import events
from brewhouse.rules.actions import Brew
from brewhouse.rules.chance import pick
from brewhouse.rules.creatures import award_points
from brewhouse.rules.payments import payments_from
from brewhouse.rules.pieces import Cause, Character, Choice, PotionId, Seat
from brewhouse.rules.resolution import Resolution
from brewhouse.rules.state import HIDDEN, State


def brews(state: State, seat: Seat) -> list[Brew]:
    holdings, cards = state.seats[seat], state.ruleset.potions
    ways_to_pay = payments_from(holdings.ingredients, holdings.character is Character.ALCHEMIST)
    actions = []
    for potion in state.market + holdings.reserved:
        for payment in ways_to_pay[cards[potion].cost]:
            actions.append(Brew(potion, payment))
    return actions


def brew(play: Resolution, seat: Seat, action: Brew) -> None:
    state = play.state
    reserved = action.potion not in state.market
    play.emit(events.PotionBrewed(seat, action.potion, action.payment, reserved))
    for card in state.active_creatures(seat):
        award_points(play, seat, card, card.power.points_for_brew())
    if not reserved:
        refill_market(play)


def drink(play: Resolution, seat: Seat, potion: PotionId) -> None:
    play.emit(events.PotionDrunk(seat, potion))
    power = play.state.ruleset.potions[potion].power
    play.queue.append(Choice(power, seat, Cause(potion=potion)))


def reveal(play: Resolution) -> None:
    if potion := _draw(play):
        play.emit(events.PotionRevealed(potion))


def reserve(play: Resolution, seat: Seat, potion: PotionId) -> None:
    revealed = play.state.revealed
    play.emit(events.PotionReserved(seat, potion, revealed=potion == revealed))
    if potion != revealed:
        if revealed is not None:
            play.emit(events.PotionDealt(revealed, revealed=True))
        refill_market(play)


def refill_market(play: Resolution) -> None:
    state = play.state
    while len(state.market) < state.ruleset.numbers.market_size and (potion := _draw(play)):
        play.emit(events.PotionDealt(potion))


def _draw(play: Resolution) -> PotionId | None:
    state = play.state
    if not state.potion_deck and not state.recycled:
        _recycle(play)
    if not state.potion_deck:
        return None
    return pick(play.chance, f"potion/{state.potions_drawn}", state.potion_deck)


def _recycle(play: Resolution) -> None:
    cards = play.state.ruleset.potions
    for seat, holdings in enumerate(play.state.seats):
        if drunk := tuple(potion for potion in holdings.drunk if potion != HIDDEN):
            points = sum(cards[potion].points for potion in drunk)
            play.emit(events.PotionsRecycled(seat, drunk, points))
