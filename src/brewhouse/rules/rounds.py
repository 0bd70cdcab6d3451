"""The flow of a game: the deal, turns, and the end of a round (2, 3, 9)."""

from collections.abc import Iterable

from brewhouse.rules import creatures, dice, events, potions
from brewhouse.rules.chance import pick
from brewhouse.rules.choices import ask_next
from brewhouse.rules.control import controller
from brewhouse.rules.pieces import (
    Cause,
    Character,
    Choice,
    ChoiceKind,
    ForestId,
    Ingredients,
    Season,
    Seat,
)
from brewhouse.rules.resolution import Resolution


def deal(play: Resolution, first_seat: Seat | None) -> None:
    state = play.state
    seats = range(len(state.seats))
    if state.characters:
        characters = list(Character)
        for seat in seats:
            character = pick(play.chance, f"character/{seat}", characters)
            characters.remove(character)
            play.emit(events.CharacterDealt(seat, character))
    if berries := state.ruleset.numbers.starting_berries:
        for seat in seats:
            play.emit(events.IngredientsGained(seat, Ingredients(berry=berries)))
    for season in Season:
        creatures.show_next(play, season)
    _start_round(play, pick(play.chance, "first-seat", seats) if first_seat is None else first_seat)


def end_turn(play: Resolution, seat: Seat) -> None:
    state = play.state
    for following in state.seats_from(seat + 1):
        if state.time_called and following == state.first_seat:
            break
        if state.seats[following].pool:
            play.emit(events.TurnStarted(following))
            return
    _end_round(play)


def claim(
    play: Resolution, seat: Seat, forest: ForestId, payment: Ingredients | None = None
) -> None:
    play.emit(events.ForestClaimed(seat, forest, payment))
    seasons = play.state.ruleset.forests[forest].seasons
    for card in play.state.active_creatures(seat):
        creatures.award_points(play, seat, card, card.power.points_for_claim(seasons))


def resume_round_end(play: Resolution, answered: Choice) -> None:
    """Goes on from the choice that had interrupted the end of the round."""
    if answered.kind is ChoiceKind.CLAIM:
        _after_claims(play)
    else:
        order = list(play.state.seats_from(play.state.first_seat))
        _round_end_powers(play, order[order.index(answered.seat) + 1 :])


def _start_round(play: Resolution, first_seat: Seat) -> None:
    state = play.state
    number = state.round + 1
    play.emit(events.RoundStarted(number, first_seat, night=number % 2 == 0))
    row_size = state.ruleset.numbers.row_size(len(state.seats))
    for slot in range(row_size):
        label = f"forest/{(number - 1) * row_size + slot}"
        play.emit(events.ForestDealt(pick(play.chance, label, state.forest_deck)))
    potions.refill_market(play)
    for seat in range(len(state.seats)):
        dice.roll(play, seat, state.dice_of(seat))
    play.emit(events.TurnStarted(first_seat))


def _end_round(play: Resolution) -> None:
    state = play.state
    play.emit(events.RoundEnded(state.round))
    for forest in state.row:
        if (seat := controller(state, forest)) is not None:
            claim(play, seat, forest)
    for seat, holdings in enumerate(state.seats):
        if holdings.character is Character.WARDEN:
            play.queue.append(Choice(ChoiceKind.CLAIM, seat))
    if not ask_next(play):
        _after_claims(play)


def _after_claims(play: Resolution) -> None:
    state = play.state
    for forest in state.row:
        play.emit(events.ForestDiscarded(forest))
    _round_end_powers(play, state.seats_from(state.first_seat))


def _round_end_powers(play: Resolution, seats: Iterable[Seat]) -> None:
    state = play.state
    for seat in seats:
        cards = state.active_creatures(seat)
        seasons = [card.season for card in cards]
        for card in cards:
            creatures.award_berries(play, seat, card, card.power.round_end_berries(seasons))
        play.queue += [
            Choice(ChoiceKind.BUY_POINTS, seat, Cause(creature=card.id))
            for card in cards
            if card.power.round_end_offers(state.seats[seat].ingredients)
        ]
        if ask_next(play):
            return
    if state.forest_deck and not state.time_called:
        _start_round(play, (state.first_seat + 1) % len(state.seats))
    else:
        play.emit(events.GameEnded())
