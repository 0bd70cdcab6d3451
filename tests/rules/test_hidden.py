"""Rule 12: what is hidden."""

from brewhouse.rules import HIDDEN, decide, guess_hidden
from brewhouse.rules.actions import Brew
from tests.rules.table import Luck, Table


def test_12_1_the_next_card_is_drawn_only_when_it_is_needed(table):
    table.stock(berry=3)
    (brew,) = table.legal(Brew)
    deck = table.state.potion_deck
    dealt = [decide(table.state, brew, Luck({"potion/4": n}))[-1].potion for n in range(len(deck))]
    assert dealt == list(deck) == sorted(deck)


def test_12_1_no_later_round_is_drawn_ahead(table):
    assert not [label for label in table.luck.sides if label.startswith(("roll/2", "forest/3"))]
    assert "roll/1/0/1/0" in table.luck.sides


def test_12_2_other_seats_potions_are_only_counted(table):
    mine = table.hold("move")
    table.hold("swap", seat=1)
    table.other.drunk, table.other.reserved = (table.hold("haste", seat=1),), (2,)
    table.other.hand = table.other.hand[:1]
    me, other = table.state.seen_by(0).seats
    assert (me.hand, other.hand, other.drunk, other.reserved) == (
        (mine,),
        (HIDDEN,),
        (HIDDEN,),
        (2,),
    )
    assert table.state.seen_by(None).seats[0].hand == (HIDDEN,)


def test_12_2_the_deck_does_not_give_a_hand_away():
    one, another = Table(), Table()
    one.hold("swap", seat=1)
    another.hold("haste", seat=1)
    assert one.state.seen_by(0) == another.state.seen_by(0)
    assert one.state.seen_by(1) != another.state.seen_by(1)


def test_12_2_nor_a_drunk_potion():
    one, another = Table(), Table()
    for table, name in [(one, "swap"), (another, "haste")]:
        table.other.drunk = (table.hold(name, seat=1),)
        table.other.hand = ()
    assert one.state.seen_by(0) == another.state.seen_by(0)


def test_12_2_everything_shows_once_the_game_is_over(table):
    potion = table.hold("swap", seat=1)
    for _ in range(4):
        table.end_round()
    assert table.state.seen_by(0).seats[1].hand == (potion,)


def test_a_guess_deals_the_hidden_cards_from_those_unseen(table):
    table.hold("swap", seat=1)
    seen = table.state.seen_by(0)
    guess = guess_hidden(seen, Luck())
    assert guess.seats[1].hand == seen.potion_deck[:1]
    assert guess.seen_by(0) == seen
