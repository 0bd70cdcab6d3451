"""Rule 3: rounds and turns."""

from brewhouse.rules import ChoiceKind, Ingredients
from brewhouse.rules.actions import (
    Brew,
    Decline,
    Drink,
    EndTurn,
    Place,
    Release,
    Scorch,
    SetAside,
    Take,
    TakeBack,
    Train,
    TurnDie,
)
from tests.rules.position import CHEAP, FIRE, HERB, LEAF, SPRING, STONE, WATER, Position

CHEAP_BREW = Brew(CHEAP, Ingredients(herb=2, shroom=1))


def test_3_1_each_of_four_rounds_starts_with_every_die_rolled(position):
    for number in (1, 2, 3, 4):
        assert position.state.round == number
        assert [len(holdings.pool) for holdings in position.state.seats] == [6, 6]
        assert f"roll/{number}/1/12/0" in position.chance.sides
        position.end_round()
    assert position.state.over


def test_3_1_faces_stay_from_turn_to_turn(position):
    position.pool(LEAF, STONE, FIRE)
    faces = dict(position.state.faces)
    position.place(LEAF, position.village(0))
    position.place(LEAF, position.village(0))
    assert (position.state.to_act, position.state.faces) == (0, faces)


def test_3_2_turns_go_in_seat_order():
    position, order = Position(seats=3), []
    for _ in range(4):
        order.append((position.state.turn, position.state.to_act))
        position.place(LEAF, position.village(0))
        if position.state.placed:
            position.do(EndTurn())
    assert order == [(1, 0), (2, 1), (3, 2), (4, 0)]


def test_3_2_a_seat_with_no_dice_is_skipped_though_it_could_brew():
    position = Position(seats=3)
    position.pool(seat=1)
    position.stock(seat=1, berry=3)
    position.place(LEAF, position.village(0))
    assert position.state.to_act == 2


def test_3_3_a_seat_may_brew_and_drink_one_potion_after_its_last_die(position):
    position.pool(LEAF)
    position.stock(herb=1, shroom=1)
    position.place(LEAF, position.space(SPRING, 0))
    position.do(CHEAP_BREW, Drink(CHEAP))
    assert position.me.drunk == (CHEAP,)


def test_3_3_one_placement_one_brew_and_one_drink_a_turn(position):
    position.stock(herb=2, shroom=1, berry=20)
    position.hold("reroll")
    position.drink("change")
    position.do(TurnDie(LEAF, STONE))
    assert not position.legal(Drink)
    position.place(LEAF, position.village(0))
    assert not position.legal(Place)
    position.do(CHEAP_BREW)
    assert position.state.to_act == 1


def test_3_4_a_turn_can_be_ended_only_after_placing(position):
    position.stock(berry=3)
    assert not position.legal(EndTurn)
    position.place(LEAF, position.village(0))
    assert position.state.to_act == 0
    position.do(EndTurn())
    assert position.state.to_act == 1


def test_3_4_a_turn_with_nothing_left_ends_by_itself(position):
    position.place(LEAF, position.village(0))
    assert position.state.to_act == 1


def test_3_5_a_choice_comes_before_anything_else(position):
    position.stock(berry=3)
    position.place(LEAF, position.village(1))
    assert {type(action) for action in position.legal()} == {Train, Decline}


def test_3_5_a_choice_with_no_options_is_skipped(position):
    position.state.night = True
    position.place(WATER, position.village_for(WATER))
    assert (position.asked, position.state.to_act) == (None, 1)


def test_3_5_a_choice_with_one_answer_is_still_asked(position):
    die = position.put(FIRE, position.space(SPRING, 0), seat=1)
    position.drink("dispel")
    assert position.legal() == [SetAside(die)]


def test_3_6_the_space_comes_first_and_then_creatures_oldest_first(position):
    position.own("k", "g")
    position.place(LEAF, position.village(1))
    assert position.asked is ChoiceKind.TRAIN
    position.do(Decline())
    assert position.asked is ChoiceKind.GATHER
    position.do(Take(HERB))
    assert position.asked is ChoiceKind.SCORCH


def test_3_6_the_price_is_paid_before_the_reward_could_pay_it(position):
    position.own("j")
    assert position.prices(LEAF, position.space(SPRING, 1)) == set()


def test_3_6_a_creature_takes_no_part_in_the_placement_that_trains_it(position):
    position.own("k")
    ripener = position.show("d")
    position.place(LEAF, position.village(1))
    position.do(Train(ripener), Take(HERB))
    assert position.me.ingredients == Ingredients(herb=1)

    position.again()
    errand = position.show("k2")
    position.place(LEAF, position.village(1))
    position.do(Train(errand), Take(HERB))
    assert (position.asked, position.me.ingredients) == (None, Ingredients(herb=1, berry=1))


def test_3_6_a_new_creature_ignores_a_scorch_in_the_same_placement(position):
    position.own("g")
    embers = position.show("c")
    position.place(LEAF, position.village(1))
    position.do(Train(embers), Scorch(position.space(SPRING, 0)))
    assert position.me.ingredients == Ingredients()


def test_3_6_a_creature_released_during_a_placement_takes_no_further_part(position):
    position.own("k", "n", "o", "a")
    position.place(LEAF, position.village(1))
    position.do(Train(position.creature("fall")), Release(position.creature("k")))
    assert (position.asked, position.state.to_act) == (None, 1)


def test_3_7_the_round_ends_when_the_last_turn_does(position):
    position.pool(LEAF)
    position.pool(seat=1)
    position.stock(berry=3)
    position.place(LEAF, position.village(0))
    assert position.state.round == 1
    position.do(EndTurn())
    assert position.state.round == 2


def test_3_7_a_die_taken_back_keeps_the_round_going(position):
    position.pool(LEAF)
    position.pool(seat=1)
    potion = position.hold("return")
    position.place(LEAF, position.village(0))
    position.do(Drink(potion))
    position.do(*position.legal(TakeBack))
    assert (position.state.round, position.state.turn, position.state.to_act) == (1, 2, 0)
