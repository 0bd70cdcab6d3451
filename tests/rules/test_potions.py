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
from tests.rules.position import BRANCH, CHEAP, FALL, FIRE, LEAF, SPRING, STONE, WATER, WIND

BREW = Brew(CHEAP, Ingredients(berry=3))


def start_reserving(position):
    position.state.night = True
    position.pool(FIRE, LEAF)
    position.place(FIRE, position.village_for(FIRE))


def test_6_1_the_seat_says_which_tokens_pay_the_exact_cost(position):
    position.stock(herb=3, shroom=1, crystal=1, berry=1)
    assert {action.payment for action in position.legal(Brew)} == {
        Ingredients(herb=2, shroom=1),
        Ingredients(herb=2, berry=1),
        Ingredients(herb=1, shroom=1, berry=1),
    }


def test_6_1_a_brewed_potion_goes_to_the_hand_and_the_market_refills(position):
    position.stock(herb=1, berry=4)
    position.do(BREW)
    assert (position.me.hand, position.me.ingredients) == ((CHEAP,), Ingredients(herb=1, berry=1))
    assert position.state.market == (2, 3, 4, 5)


def test_6_1_brewing_from_the_reserve_does_not_refill_a_short_market(position):
    position.state.market, position.me.reserved = (2, 3, 4), (CHEAP,)
    position.stock(berry=3)
    position.do(BREW)
    assert position.state.market == (2, 3, 4)


def test_6_2_reserving_the_revealed_card_leaves_the_market_alone(position):
    start_reserving(position)
    assert position.legal() == [Reserve(potion) for potion in (1, 2, 3, 4, 5)]
    position.do(Reserve(5))
    assert (position.me.reserved, position.state.market) == ((5,), (1, 2, 3, 4))
    assert position.state.revealed is None


def test_6_2_the_revealed_card_fills_the_gap(position):
    start_reserving(position)
    position.do(Reserve(2))
    assert (position.me.reserved, position.state.market) == ((2,), (1, 3, 4, 5))
    assert position.state.potion_deck[0] == 6


def test_6_2_with_no_card_to_reveal_a_market_card_is_taken(position):
    position.state.potion_deck = ()
    start_reserving(position)
    assert position.legal() == [Reserve(potion) for potion in (1, 2, 3, 4)]


def test_6_2_only_its_owner_brews_a_reserved_potion_and_until_then_it_scores_nothing(position):
    start_reserving(position)
    position.do(Reserve(CHEAP))
    position.stock(seat=1, berry=3)
    assert (position.state.to_act, position.legal(Brew)) == (1, [])
    assert scores(position.state)[0].potions == 0
    position.again()
    position.stock(berry=3)
    position.do(BREW)
    assert (position.me.reserved, position.me.hand, position.state.market) == (
        (),
        (CHEAP,),
        (2, 3, 4, 5),
    )


def test_6_3_a_drunk_potion_keeps_its_points_and_cannot_be_drunk_again(position):
    position.drink("change")
    assert (position.me.hand, position.me.drunk) == ((), (position.potion("change"),))
    assert not position.legal(Decline)
    position.do(TurnDie(LEAF, STONE))
    position.again()
    assert (position.legal(Drink), scores(position.state)[0].potions) == ([], 5)


@pytest.mark.parametrize("power", ["move", "swap", "dispel", "banish", "return"])
def test_6_3_a_potion_with_no_use_cannot_be_drunk(position, power):
    position.hold(power)
    assert not position.legal(Drink)


def test_6_4_move_takes_any_placed_forage_die_to_any_empty_forest_space(position):
    position.own("l", seat=1)
    places = (position.space(SPRING, 0), position.village(0), position.den("l"))
    dice = {position.put(LEAF, space, seat=1) for space in places}
    position.put(WATER, position.space(SPRING, 1), seat=1)
    position.drink("move")
    assert {action.die for action in position.legal()} == dice
    assert len(position.legal()) == 3 * 10


def test_6_4_move_gives_no_reward_and_triggers_no_power(position):
    position.own("f", "j")
    die = position.put(STONE, position.village(0))
    position.drink("move")
    position.do(Move(die, space := position.space(SPRING, 0)))
    assert position.state.stacks == {space: (die,)}
    assert (position.me.ingredients, position.asked, position.state.placed) == (
        Ingredients(),
        None,
        False,
    )


def test_6_4_change_turns_a_pool_die_to_another_of_its_faces(position):
    position.pool(STONE, FIRE)
    position.drink("change")
    turns = [(STONE, LEAF), (STONE, BRANCH), (FIRE, WATER), (FIRE, WIND)]
    assert position.legal() == [TurnDie(*faces) for faces in turns]
    position.do(TurnDie(FIRE, WIND))
    assert [position.state.faces[die] for die in position.me.pool] == [STONE, WIND]


def test_6_4_swap_trades_the_exact_places_of_like_dice_of_two_colours(position):
    here, there = position.space(SPRING, 0), position.village(0)
    mine = position.put(LEAF, here)
    cover = position.put(FIRE, here, seat=1)
    second = position.put(LEAF, position.space(FALL, 0))
    unlike = position.put(STONE, there, seat=1)
    theirs = position.put(LEAF, there, seat=1)
    position.drink("swap")
    assert set(position.legal()) == {Swap(mine, theirs), Swap(second, theirs)}
    position.do(Swap(mine, theirs))
    assert (position.state.stacks[here], position.state.stacks[there]) == (
        (theirs, cover),
        (unlike, mine),
    )
    assert position.me.ingredients == Ingredients()


def test_6_5_drunk_potions_become_tokens_and_a_new_deck(position):
    position.state.potion_deck = ()
    position.me.drunk, position.other.drunk, position.other.hand = (5,), (6, 7), (8,)
    position.stock(berry=3)
    position.do(BREW)
    assert (position.me.tokens, position.other.tokens) == (5, 10)
    assert (position.me.drunk, position.other.drunk, position.other.hand) == ((), (), (8,))
    assert (position.state.market, position.state.potion_deck) == ((2, 3, 4, 5), (6, 7))


def test_6_5_that_happens_at_most_once_a_round(position):
    position.state.potion_deck, position.other.drunk = (), (5,)
    position.stock(berry=3)
    position.do(BREW)
    position.other.drunk = (6,)
    start_reserving(position)
    position.do(Reserve(2))
    assert (position.state.market, position.other.drunk) == ((3, 4, 5), (6,))
    position.end_round()
    assert (position.state.market, position.other.drunk) == ((3, 4, 5, 6), ())


def test_6_5_with_nothing_drunk_the_market_stays_short_and_the_chance_is_kept(position):
    position.state.potion_deck = ()
    position.stock(berry=3)
    position.do(BREW)
    assert position.state.market == (2, 3, 4)
    position.other.drunk = (5, 6, 7)
    start_reserving(position)
    position.do(Reserve(2))
    assert position.state.market == (3, 4, 5, 6)


def test_11_4_only_tabletop_has_the_five_further_powers():
    standard, tabletop = (
        {str(card.power) for card in ruleset.potions.values()}
        for ruleset in builtin_rulesets().values()
    )
    assert standard == {"move", "change", "swap"}
    assert tabletop == standard | {"reroll", "dispel", "banish", "return", "haste"}


def test_11_4_reroll_rolls_any_of_the_pool_again(position):
    position.pool(LEAF, STONE, FIRE)
    leaf, stone, fire = position.me.pool
    position.drink("reroll")
    assert len(position.legal()) == 7
    position.chance.draws = {f"roll/1/0/{leaf}/1": 2, f"roll/1/0/{fire}/1": 2}
    position.do(Reroll((leaf, fire)))
    assert [position.state.faces[die] for die in (leaf, stone, fire)] == [BRANCH, STONE, WIND]


@pytest.mark.parametrize(
    ("power", "faces"), [("dispel", [WATER]), ("banish", [LEAF, WATER])], ids=str
)
def test_11_4_dispel_and_banish_set_a_placed_die_aside(position, power, faces):
    position.put(LEAF, position.space(SPRING, 0), seat=1)
    water = position.put(WATER, position.village(0), seat=1)
    position.drink(power)
    assert [position.state.faces[action.die] for action in position.legal()] == faces
    position.do(SetAside(water))
    assert (position.state.aside, position.village(0) in position.state.stacks) == ((water,), False)


def test_11_4_return_takes_back_only_the_seats_own_forage_die(position):
    mine = position.put(BRANCH, position.village(0))
    position.put(WATER, position.village(0))
    position.put(LEAF, position.village(0), seat=1)
    position.drink("return")
    assert position.legal() == [TakeBack(mine)]
    position.do(TakeBack(mine))
    assert (mine in position.me.pool, position.state.faces[mine]) == (True, BRANCH)


def test_11_4_haste_places_a_die_beside_the_one_that_is_owed(position):
    position.drink("haste")
    assert {type(action) for action in position.legal()} == {Place}
    position.place(LEAF, position.space(SPRING, 0))
    assert (position.me.ingredients, position.legal(EndTurn)) == (Ingredients(herb=1), [])
    position.place(LEAF, position.space(FALL, 0))
    assert (len(position.me.pool), position.state.to_act) == (4, 1)


@pytest.mark.parametrize(
    ("dice", "placed", "usable"), [(1, False, 0), (2, False, 1), (0, True, 0), (1, True, 1)]
)
def test_11_4_haste_needs_a_spare_die(position, dice, placed, usable):
    position.pool(*[LEAF] * dice)
    position.state.placed = placed
    position.hold("haste")
    assert len(position.legal(Drink)) == usable
