"""Rules 6 and 11.4: Potions."""

import pytest

from brewhouse.rules import Ingredients, builtin_rulesets, scores
from brewhouse.rules.actions import (
    Brew,
    Decline,
    Drink,
    EndTurn,
    Move,
    Place,
    Reroll,
    Reserve,
    SetAside,
    Swap,
    TakeBack,
    TurnDie,
)
from tests.rules.table import BRANCH, CHEAP, FALL, FIRE, LEAF, SPRING, STONE, WATER, WIND

BREW = Brew(CHEAP, Ingredients(berry=3))


def start_reserving(table):
    table.state.night = True
    table.place(LEAF, table.village(1))


def test_6_1_the_seat_says_which_tokens_pay_the_exact_cost(table):
    table.stock(herb=3, shroom=1, crystal=1, berry=1)
    assert {action.payment for action in table.legal(Brew)} == {
        Ingredients(herb=2, shroom=1),
        Ingredients(herb=2, berry=1),
        Ingredients(herb=1, shroom=1, berry=1),
    }


def test_6_1_a_brewed_potion_goes_to_the_hand_and_the_market_refills(table):
    table.stock(herb=1, berry=4)
    table.do(BREW)
    assert (table.me.hand, table.me.ingredients) == ((CHEAP,), Ingredients(herb=1, berry=1))
    assert table.state.market == (2, 3, 4, 5)


def test_6_1_brewing_from_the_reserve_does_not_refill_a_short_market(table):
    table.state.market, table.me.reserved = (2, 3, 4), (CHEAP,)
    table.stock(berry=3)
    table.do(BREW)
    assert table.state.market == (2, 3, 4)


def test_6_2_reserving_the_revealed_card_leaves_the_market_alone(table):
    start_reserving(table)
    assert table.legal() == [Reserve(potion) for potion in (1, 2, 3, 4, 5)]
    table.do(Reserve(5))
    assert (table.me.reserved, table.state.market) == ((5,), (1, 2, 3, 4))
    assert table.state.revealed is None


def test_6_2_the_revealed_card_fills_the_gap(table):
    start_reserving(table)
    table.do(Reserve(2))
    assert (table.me.reserved, table.state.market) == ((2,), (1, 3, 4, 5))
    assert table.state.potion_deck[0] == 6


def test_6_2_with_no_card_to_reveal_a_market_card_is_taken(table):
    table.state.potion_deck = ()
    start_reserving(table)
    assert table.legal() == [Reserve(potion) for potion in (1, 2, 3, 4)]


def test_6_2_only_its_owner_brews_a_reserved_potion_and_until_then_it_scores_nothing(table):
    start_reserving(table)
    table.do(Reserve(CHEAP))
    table.stock(seat=1, berry=3)
    assert (table.state.to_act, table.legal(Brew)) == (1, [])
    assert scores(table.state)[0].potions == 0
    table.again()
    table.stock(berry=3)
    table.do(BREW)
    assert (table.me.reserved, table.me.hand, table.state.market) == ((), (CHEAP,), (2, 3, 4, 5))


def test_6_3_a_drunk_potion_keeps_its_points_and_cannot_be_drunk_again(table):
    table.drink("change")
    assert (table.me.hand, table.me.drunk) == ((), (table.potion("change"),))
    assert not table.legal(Decline)
    table.do(TurnDie(LEAF, STONE))
    table.again()
    assert (table.legal(Drink), scores(table.state)[0].potions) == ([], 5)


@pytest.mark.parametrize("power", ["move", "swap", "dispel", "banish", "return"])
def test_6_3_a_potion_with_no_use_cannot_be_drunk(table, power):
    table.hold(power)
    assert not table.legal(Drink)


def test_6_4_move_takes_any_placed_forage_die_to_any_empty_forest_space(table):
    table.own("l", seat=1)
    places = (table.space(SPRING, 0), table.village(0), table.den("l"))
    dice = {table.put(LEAF, space, seat=1) for space in places}
    table.put(WATER, table.space(SPRING, 1), seat=1)
    table.drink("move")
    assert {action.die for action in table.legal()} == dice
    assert len(table.legal()) == 3 * 10


def test_6_4_move_gives_no_reward_and_triggers_no_power(table):
    table.own("f", "j")
    die = table.put(STONE, table.village(0))
    table.drink("move")
    table.do(Move(die, space := table.space(SPRING, 0)))
    assert table.state.stacks == {space: (die,)}
    assert (table.me.ingredients, table.asked, table.state.placed) == (Ingredients(), None, False)


def test_6_4_change_turns_a_pool_die_to_another_of_its_faces(table):
    table.pool(STONE, FIRE)
    table.drink("change")
    turns = [(STONE, LEAF), (STONE, BRANCH), (FIRE, WATER), (FIRE, WIND)]
    assert table.legal() == [TurnDie(*faces) for faces in turns]
    table.do(TurnDie(FIRE, WIND))
    assert [table.state.faces[die] for die in table.me.pool] == [STONE, WIND]


def test_6_4_swap_trades_the_exact_places_of_like_dice_of_two_colours(table):
    here, there = table.space(SPRING, 0), table.village(0)
    mine = table.put(LEAF, here)
    cover = table.put(FIRE, here, seat=1)
    second = table.put(LEAF, table.space(FALL, 0))
    unlike = table.put(STONE, there, seat=1)
    theirs = table.put(LEAF, there, seat=1)
    table.drink("swap")
    assert set(table.legal()) == {Swap(mine, theirs), Swap(second, theirs)}
    table.do(Swap(mine, theirs))
    assert (table.state.stacks[here], table.state.stacks[there]) == (
        (theirs, cover),
        (unlike, mine),
    )
    assert table.me.ingredients == Ingredients()


def test_6_5_drunk_potions_become_tokens_and_a_new_deck(table):
    table.state.potion_deck = ()
    table.me.drunk, table.other.drunk, table.other.hand = (5,), (6, 7), (8,)
    table.stock(berry=3)
    table.do(BREW)
    assert (table.me.tokens, table.other.tokens) == (5, 10)
    assert (table.me.drunk, table.other.drunk, table.other.hand) == ((), (), (8,))
    assert (table.state.market, table.state.potion_deck) == ((2, 3, 4, 5), (6, 7))


def test_6_5_that_happens_at_most_once_a_round(table):
    table.state.potion_deck, table.other.drunk = (), (5,)
    table.stock(berry=3)
    table.do(BREW)
    table.other.drunk = (6,)
    start_reserving(table)
    table.do(Reserve(2))
    assert (table.state.market, table.other.drunk) == ((3, 4, 5), (6,))
    table.end_round()
    assert (table.state.market, table.other.drunk) == ((3, 4, 5, 6), ())


def test_6_5_with_nothing_drunk_the_market_stays_short_and_the_chance_is_kept(table):
    table.state.potion_deck = ()
    table.stock(berry=3)
    table.do(BREW)
    assert table.state.market == (2, 3, 4)
    table.other.drunk = (5, 6, 7)
    start_reserving(table)
    table.do(Reserve(2))
    assert table.state.market == (3, 4, 5, 6)


def test_11_4_only_tabletop_has_the_five_further_powers():
    standard, tabletop = (
        {str(card.power) for card in ruleset.potions.values()}
        for ruleset in builtin_rulesets().values()
    )
    assert standard == {"move", "change", "swap"}
    assert tabletop == standard | {"reroll", "dispel", "banish", "return", "haste"}


def test_11_4_reroll_rolls_any_of_the_pool_again(table):
    table.pool(LEAF, STONE, FIRE)
    leaf, stone, fire = table.me.pool
    table.drink("reroll")
    assert len(table.legal()) == 7
    table.luck.draws = {f"roll/1/0/{leaf}/1": 2, f"roll/1/0/{fire}/1": 2}
    table.do(Reroll((leaf, fire)))
    assert [table.state.faces[die] for die in (leaf, stone, fire)] == [BRANCH, STONE, WIND]


@pytest.mark.parametrize(
    ("power", "faces"), [("dispel", [WATER]), ("banish", [LEAF, WATER])], ids=str
)
def test_11_4_dispel_and_banish_set_a_placed_die_aside(table, power, faces):
    table.put(LEAF, table.space(SPRING, 0), seat=1)
    water = table.put(WATER, table.village(0), seat=1)
    table.drink(power)
    assert [table.state.faces[action.die] for action in table.legal()] == faces
    table.do(SetAside(water))
    assert (table.state.aside, table.village(0) in table.state.stacks) == ((water,), False)


def test_11_4_return_takes_back_only_the_seats_own_forage_die(table):
    mine = table.put(BRANCH, table.village(0))
    table.put(WATER, table.village(0))
    table.put(LEAF, table.village(0), seat=1)
    table.drink("return")
    assert table.legal() == [TakeBack(mine)]
    table.do(TakeBack(mine))
    assert (mine in table.me.pool, table.state.faces[mine]) == (True, BRANCH)


def test_11_4_haste_places_a_die_beside_the_one_that_is_owed(table):
    table.drink("haste")
    assert {type(action) for action in table.legal()} == {Place}
    table.place(LEAF, table.space(SPRING, 0))
    assert (table.me.ingredients, table.legal(EndTurn)) == (Ingredients(herb=1), [])
    table.place(LEAF, table.space(FALL, 0))
    assert (len(table.me.pool), table.state.to_act) == (4, 1)


@pytest.mark.parametrize(
    ("dice", "placed", "usable"), [(1, False, 0), (2, False, 1), (0, True, 0), (1, True, 1)]
)
def test_11_4_haste_needs_a_spare_die(table, dice, placed, usable):
    table.pool(*[LEAF] * dice)
    table.state.placed = placed
    table.hold("haste")
    assert len(table.legal(Drink)) == usable
