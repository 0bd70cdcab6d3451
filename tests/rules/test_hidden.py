"""Rule 12: what is hidden."""

from brewhouse.rules import HIDDEN, decide, guess_hidden
from brewhouse.rules.actions import Brew
from tests.rules.position import FixedChance, Position


def test_12_1_the_next_card_is_drawn_only_when_it_is_needed(position):
    position.stock(berry=3)
    (brew,) = position.legal(Brew)
    deck = position.state.potion_deck
    dealt = [
        decide(position.state, brew, FixedChance({"potion/4": n}))[-1].potion
        for n in range(len(deck))
    ]
    assert dealt == list(deck) == sorted(deck)


def test_12_1_no_later_round_is_drawn_ahead(position):
    assert not [
        label for label in position.chance.sides if label.startswith(("roll/2", "forest/3"))
    ]
    assert "roll/1/0/1/0" in position.chance.sides


def test_12_2_other_seats_potions_are_only_counted(position):
    mine = position.hold("move")
    position.hold("swap", seat=1)
    position.other.drunk, position.other.reserved = (position.hold("haste", seat=1),), (2,)
    position.other.hand = position.other.hand[:1]
    me, other = position.state.seen_by(0).seats
    assert (me.hand, other.hand, other.drunk, other.reserved) == (
        (mine,),
        (HIDDEN,),
        (HIDDEN,),
        (2,),
    )
    assert position.state.seen_by(None).seats[0].hand == (HIDDEN,)


def test_12_2_the_deck_does_not_give_a_hand_away():
    one, another = Position(), Position()
    one.hold("swap", seat=1)
    another.hold("haste", seat=1)
    assert one.state.seen_by(0) == another.state.seen_by(0)
    assert one.state.seen_by(1) != another.state.seen_by(1)


def test_12_2_nor_a_drunk_potion():
    one, another = Position(), Position()
    for position, name in [(one, "swap"), (another, "haste")]:
        position.other.drunk = (position.hold(name, seat=1),)
        position.other.hand = ()
    assert one.state.seen_by(0) == another.state.seen_by(0)


def test_12_2_everything_shows_once_the_game_is_over(position):
    potion = position.hold("swap", seat=1)
    for _ in range(4):
        position.end_round()
    assert position.state.seen_by(0).seats[1].hand == (potion,)


def test_a_guess_deals_the_hidden_cards_from_those_unseen(position):
    position.hold("swap", seat=1)
    seen = position.state.seen_by(0)
    guess = guess_hidden(seen, FixedChance())
    assert guess.seats[1].hand == seen.potion_deck[:1]
    assert guess.seen_by(0) == seen
