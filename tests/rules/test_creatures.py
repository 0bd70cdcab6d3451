"""Rule 7: Creatures and their powers."""

import pytest

from brewhouse.rules import ChoiceKind, Ingredients, Season, scores
from brewhouse.rules.actions import (
    Brew,
    BuyPoints,
    Decline,
    Move,
    Release,
    Scorch,
    Swap,
    Take,
    Train,
    TurnDie,
)
from tests.rules.table import (
    BERRY,
    CRYSTAL,
    FALL,
    FIRE,
    HERB,
    LEAF,
    SPRING,
    STONE,
    SUMMER,
    WATER,
    WIND,
)


def train(table, name):
    creature = table.show(name)
    table.place(LEAF, table.village(1))
    table.do(Train(creature))
    return creature


def test_7_1_training_takes_a_top_card_and_shows_the_next(table):
    top, below = table.state.shown[Season.FALL], table.state.piles[Season.FALL]
    table.luck.draws = {"creature/fall/1": 2}
    table.place(LEAF, table.village(1))
    table.do(Train(top))
    assert (table.me.creatures, table.state.shown[Season.FALL]) == ((top,), below[2])


def test_7_1_a_piles_last_card_leaves_it_empty(table):
    table.state.piles[Season.FALL] = ()
    train(table, "fall")
    table.place(LEAF, table.village(1))
    assert len(table.legal(Train)) == 3


def test_7_1_with_every_pile_empty_the_space_gives_nothing(table):
    table.empty_the_piles()
    table.place(LEAF, table.space(SPRING, 3))
    assert (table.asked, table.state.to_act, table.me.ingredients) == (None, 1, Ingredients())


def test_7_2_a_fifth_creature_forces_a_release_which_may_be_the_new_one(table):
    table.own("a", "c", "n", "o")
    new = train(table, "q")
    assert table.legal() == [Release(creature) for creature in table.me.creatures]
    table.do(Release(new))
    assert (len(table.me.creatures), table.me.released) == (4, (new,))


def test_7_2_up_to_the_limit_nothing_can_be_released(table):
    table.own("a", "c", "n")
    train(table, "q")
    table.again()
    assert (len(table.me.creatures), table.legal(Release)) == (4, [])


def test_7_2_a_released_creature_has_no_power_and_still_scores(table):
    table.own("j", "c", "n", "o")
    train(table, "q")
    table.do(Release(table.creature("j")))
    table.again()
    table.place(LEAF, table.space(SPRING, 0))
    assert (table.me.ingredients, scores(table.state)[0].creatures) == (Ingredients(herb=1), 5)


def test_7_3_copies_add_up(table):
    table.own("j", "j2")
    table.place(LEAF, table.space(SPRING, 0))
    assert table.me.ingredients == Ingredients(herb=3)


def test_7_3_a_power_ignores_its_own_training(table):
    train(table, "p")
    assert table.me.tokens == 0


def test_7_3_powers_react_to_training_before_the_release(table):
    table.own("p", "c", "n", "o")
    train(table, "q")
    table.do(Release(table.creature("p")))
    assert table.me.tokens == 1


def test_7_4_a_creatures_space_takes_one_die_from_its_owner(table):
    table.own("l")
    table.own("l2", seat=1)
    assert (table.prices(LEAF, table.den("l")), table.prices(LEAF, table.den("l2"))) == (
        {None},
        set(),
    )
    table.put(STONE, table.den("l"))
    assert table.prices(LEAF, table.den("l")) == set()


def test_7_4_swap_can_bring_another_seats_die(table):
    table.own("l")
    mine, theirs = table.put(LEAF, table.den("l")), table.put(LEAF, table.village(0), seat=1)
    table.drink("swap")
    table.do(Swap(mine, theirs))
    assert table.state.stacks[table.den("l")] == (theirs,)


def test_7_4_a_creatures_space_is_neither_forest_nor_village(table):
    table.own("l", "f", "g", "k")
    table.place(LEAF, table.den("l"))
    assert table.asked is None


def test_7_4_a_die_stays_on_a_released_creature_until_the_round_ends(table):
    table.own("l", "c", "n", "o")
    die = table.put(LEAF, table.den("l"))
    train(table, "p")
    table.do(Release(table.creature("l")))
    assert table.state.space_of(die) == table.den("l")
    table.end_round()
    table.again()
    assert (table.state.stacks, table.prices(LEAF, table.den("l"))) == ({}, set())


def test_7_5_a_berries_for_active_creatures_of_the_named_season(table):
    table.own("a", "c", "o")
    table.me.released = (table.creature("b"),)
    table.end_round()
    assert table.me.ingredients == Ingredients(berry=2)


@pytest.mark.parametrize("piles_empty", [False, True])
@pytest.mark.parametrize("cards", [["b"], ["b", "b2"]], ids=len)
def test_7_5_b_berries_instead_of_training(table, cards, piles_empty):
    table.own(*cards)
    if piles_empty:
        table.empty_the_piles()
    table.place(LEAF, table.space(SPRING, 3))
    table.do(Take(BERRY))
    assert table.me.ingredients == Ingredients(berry=len(cards))
    assert len(table.me.creatures) == len(cards)


def test_7_5_c_a_berry_for_the_first_scorch_of_each_turn(table):
    table.own("c", "g", "g2", seat=0)
    table.pool(seat=1)
    for turn, forest in enumerate([SPRING, SUMMER], 1):
        table.place(LEAF, table.village(1))
        table.do(Decline(), Scorch(table.space(forest, 0)), Scorch(table.space(forest, 1)))
        assert table.me.ingredients == Ingredients(berry=turn)


def test_7_5_d_one_of_the_named_ingredient_becomes_a_berry(table):
    table.own("d")
    table.place(WATER, table.space(SPRING, 0))
    assert table.me.ingredients == Ingredients(herb=2, berry=1)
    table.again()
    table.place(WATER, table.space(SPRING, 2))
    assert table.me.ingredients == Ingredients(herb=2, crystal=3, berry=1)


def test_7_5_d_acts_once_in_each_placement(table):
    table.own("d", "k")
    for placements in (1, 2):
        table.again()
        table.place(LEAF, table.village(0))
        table.do(Take(HERB))
        assert table.me.ingredients == Ingredients(*[placements] * 4)


@pytest.mark.parametrize(("helpers", "berries"), [([], 1), (["j"], 2)], ids=str)
def test_7_5_d_copies_turn_no_more_than_was_gathered(table, helpers, berries):
    table.own("d", "d2", *helpers)
    table.stock(herb=1)
    table.place(LEAF, table.space(SPRING, 0))
    assert table.me.ingredients == Ingredients(herb=1, berry=berries)


def test_7_5_e_an_element_die_gathers_two_berries(table):
    table.own("e")
    assert table.prices(LEAF, table.den("e")) == set()
    table.place(WATER, table.den("e"))
    assert table.me.ingredients == Ingredients(berry=2)


def test_7_5_f_placing_in_the_named_season_may_scorch_anywhere(table):
    table.own("f")
    table.place(LEAF, table.space(SUMMER, 0))
    assert table.asked is None
    table.again()
    table.place(LEAF, table.space(SPRING, 0))
    assert table.legal(Decline)
    table.do(Scorch(table.space(FALL, 2)))
    assert table.state.scorched == {table.space(FALL, 2)}


def test_7_5_g_placing_in_the_village_may_scorch(table):
    table.own("g")
    table.place(LEAF, table.space(SPRING, 0))
    assert table.asked is None
    table.again()
    table.place(LEAF, table.village(0))
    assert table.asked is ChoiceKind.SCORCH


def test_7_5_h_water_and_fire_turn_to_wind_before_or_after_placing(table):
    table.own("h", "h2")
    table.pool(LEAF, WATER, FIRE)
    assert table.legal(TurnDie) == [TurnDie(WATER, WIND), TurnDie(FIRE, WIND)]
    table.do(TurnDie(FIRE, WIND))
    table.place(LEAF, table.village(0))
    table.do(TurnDie(WATER, WIND))
    assert [table.state.faces[die] for die in table.me.pool] == [WIND, WIND]
    assert table.state.to_act == 1


def test_7_5_i_an_element_die_may_move(table):
    table.own("i")
    die = table.put(LEAF, table.space(SPRING, 0), seat=1)
    table.place(WATER, table.den("i"))
    assert table.legal(Decline)
    table.do(Move(die, table.space(FALL, 1)))
    assert table.state.space_of(die) == table.space(FALL, 1)


@pytest.mark.parametrize(
    ("face", "forest", "herbs"), [(LEAF, SPRING, 2), (WATER, SPRING, 4), (LEAF, SUMMER, 1)]
)
def test_7_5_j_one_more_from_the_named_season(table, face, forest, herbs):
    table.own("j")
    table.place(face, table.space(forest, 0))
    assert table.me.ingredients == Ingredients(herb=herbs)


def test_7_5_k_placing_in_the_village_gathers_a_choice(table):
    table.own("k")
    table.place(LEAF, table.village(0))
    table.do(Take(CRYSTAL))
    assert table.me.ingredients == Ingredients(1, 1, 2)


def test_7_5_l_a_forage_die_gathers_three_of_the_named_ingredient(table):
    table.own("l")
    assert table.prices(WATER, table.den("l")) == set()
    table.place(LEAF, table.den("l"))
    assert table.me.ingredients == Ingredients(crystal=3)


def test_7_5_m_an_element_die_gathers_one_of_each(table):
    table.own("m")
    table.place(WATER, table.den("m"))
    assert table.me.ingredients == Ingredients(1, 1, 1)


@pytest.mark.parametrize(("forest", "points"), [(SPRING, 2), (SUMMER, 0)])
def test_7_5_n_points_for_claiming_the_named_season(table, forest, points):
    table.own("n")
    table.put(LEAF, table.space(forest, 0))
    table.end_round()
    assert (table.me.forests, table.me.tokens) == ((forest,), points)


def test_7_5_o_a_point_for_brewing_even_in_the_turn_that_trained_it(table):
    table.stock(berry=3)
    train(table, "o")
    table.do(*table.legal(Brew))
    assert table.me.tokens == 1


def test_7_5_p_a_point_for_training(table):
    table.own("p")
    train(table, "p2")
    assert table.me.tokens == 1


def test_7_5_q_berries_buy_points_once_a_round(table):
    table.own("q")
    table.stock(herb=2, berry=4)
    table.end_round()
    one, two = BuyPoints(Ingredients(berry=1), 2), BuyPoints(Ingredients(berry=2), 4)
    assert table.legal() == [one, two, Decline()]
    table.do(two)
    assert (table.me.tokens, table.me.ingredients) == (4, Ingredients(herb=2, berry=2))
    assert table.state.round == 2


def test_7_5_r_sets_of_one_ingredient_buy_points_and_berries_are_wild(table):
    table.own("r")
    table.stock(herb=2, shroom=1, berry=1)
    table.end_round()
    assert set(table.legal(BuyPoints)) == {
        BuyPoints(Ingredients(herb=2), 2),
        BuyPoints(Ingredients(herb=1, berry=1), 2),
        BuyPoints(Ingredients(shroom=1, berry=1), 2),
        BuyPoints(Ingredients(herb=2, berry=1), 4),
    }


def test_7_5_r_a_payment_of_berries_alone_is_listed_once(table):
    table.own("r")
    table.stock(berry=2)
    table.end_round()
    assert table.legal(BuyPoints) == [BuyPoints(Ingredients(berry=2), 2)]
