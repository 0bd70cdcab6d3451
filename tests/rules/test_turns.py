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
from tests.rules.table import CHEAP, FIRE, HERB, LEAF, SPRING, STONE, WATER, Table

CHEAP_BREW = Brew(CHEAP, Ingredients(herb=2, shroom=1))


def test_3_1_each_of_four_rounds_starts_with_every_die_rolled(table):
    for number in (1, 2, 3, 4):
        assert table.state.round == number
        assert [len(holdings.pool) for holdings in table.state.seats] == [6, 6]
        assert f"roll/{number}/1/12/0" in table.luck.sides
        table.end_round()
    assert table.state.over


def test_3_1_faces_stay_from_turn_to_turn(table):
    table.pool(LEAF, STONE, FIRE)
    faces = dict(table.state.faces)
    table.place(LEAF, table.village(0))
    table.place(LEAF, table.village(0))
    assert (table.state.to_act, table.state.faces) == (0, faces)


def test_3_2_turns_go_in_seat_order():
    table, order = Table(seats=3), []
    for _ in range(4):
        order.append((table.state.turn, table.state.to_act))
        table.place(LEAF, table.village(0))
        if table.state.placed:
            table.do(EndTurn())
    assert order == [(1, 0), (2, 1), (3, 2), (4, 0)]


def test_3_2_a_seat_with_no_dice_is_skipped_though_it_could_brew():
    table = Table(seats=3)
    table.pool(seat=1)
    table.stock(seat=1, berry=3)
    table.place(LEAF, table.village(0))
    assert table.state.to_act == 2


def test_3_3_a_seat_may_brew_and_drink_one_potion_after_its_last_die(table):
    table.pool(LEAF)
    table.stock(herb=1, shroom=1)
    table.place(LEAF, table.space(SPRING, 0))
    table.do(CHEAP_BREW, Drink(CHEAP))
    assert table.me.drunk == (CHEAP,)


def test_3_3_one_placement_one_brew_and_one_drink_a_turn(table):
    table.stock(herb=2, shroom=1, berry=20)
    table.hold("reroll")
    table.drink("change")
    table.do(TurnDie(LEAF, STONE))
    assert not table.legal(Drink)
    table.place(LEAF, table.village(0))
    assert not table.legal(Place)
    table.do(CHEAP_BREW)
    assert table.state.to_act == 1


def test_3_4_a_turn_can_be_ended_only_after_placing(table):
    table.stock(berry=3)
    assert not table.legal(EndTurn)
    table.place(LEAF, table.village(0))
    assert table.state.to_act == 0
    table.do(EndTurn())
    assert table.state.to_act == 1


def test_3_4_a_turn_with_nothing_left_ends_by_itself(table):
    table.place(LEAF, table.village(0))
    assert table.state.to_act == 1


def test_3_5_a_choice_comes_before_anything_else(table):
    table.stock(berry=3)
    table.place(LEAF, table.village(1))
    assert {type(action) for action in table.legal()} == {Train, Decline}


def test_3_5_a_choice_with_no_options_is_skipped(table):
    table.state.night = True
    table.place(WATER, table.village_for(WATER))
    assert (table.asked, table.state.to_act) == (None, 1)


def test_3_5_a_choice_with_one_answer_is_still_asked(table):
    die = table.put(FIRE, table.space(SPRING, 0), seat=1)
    table.drink("dispel")
    assert table.legal() == [SetAside(die)]


def test_3_6_the_space_comes_first_and_then_creatures_oldest_first(table):
    table.own("k", "g")
    table.place(LEAF, table.village(1))
    assert table.asked is ChoiceKind.TRAIN
    table.do(Decline())
    assert table.asked is ChoiceKind.GATHER
    table.do(Take(HERB))
    assert table.asked is ChoiceKind.SCORCH


def test_3_6_the_price_is_paid_before_the_reward_could_pay_it(table):
    table.own("j")
    assert table.prices(LEAF, table.space(SPRING, 1)) == set()


def test_3_6_a_creature_takes_no_part_in_the_placement_that_trains_it(table):
    table.own("k")
    ripener = table.show("d")
    table.place(LEAF, table.village(1))
    table.do(Train(ripener), Take(HERB))
    assert table.me.ingredients == Ingredients(herb=1)

    table.again()
    errand = table.show("k2")
    table.place(LEAF, table.village(1))
    table.do(Train(errand), Take(HERB))
    assert (table.asked, table.me.ingredients) == (None, Ingredients(herb=1, berry=1))


def test_3_6_a_new_creature_ignores_a_scorch_in_the_same_placement(table):
    table.own("g")
    embers = table.show("c")
    table.place(LEAF, table.village(1))
    table.do(Train(embers), Scorch(table.space(SPRING, 0)))
    assert table.me.ingredients == Ingredients()


def test_3_6_a_creature_released_during_a_placement_takes_no_further_part(table):
    table.own("k", "n", "o", "a")
    table.place(LEAF, table.village(1))
    table.do(Train(table.creature("fall")), Release(table.creature("k")))
    assert (table.asked, table.state.to_act) == (None, 1)


def test_3_7_the_round_ends_when_the_last_turn_does(table):
    table.pool(LEAF)
    table.pool(seat=1)
    table.stock(berry=3)
    table.place(LEAF, table.village(0))
    assert table.state.round == 1
    table.do(EndTurn())
    assert table.state.round == 2


def test_3_7_a_die_taken_back_keeps_the_round_going(table):
    table.pool(LEAF)
    table.pool(seat=1)
    potion = table.hold("return")
    table.place(LEAF, table.village(0))
    table.do(Drink(potion))
    table.do(*table.legal(TakeBack))
    assert (table.state.round, table.state.turn, table.state.to_act) == (1, 2, 0)
