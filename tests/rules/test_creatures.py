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
from tests.rules.position import (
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


def train(position, name):
    creature = position.show(name)
    position.place(LEAF, position.village(1))
    position.do(Train(creature))
    return creature


def test_7_1_training_takes_a_top_card_and_shows_the_next(position):
    top, below = position.state.shown[Season.FALL], position.state.piles[Season.FALL]
    position.chance.draws = {"creature/fall/1": 2}
    position.place(LEAF, position.village(1))
    position.do(Train(top))
    assert (position.me.creatures, position.state.shown[Season.FALL]) == ((top,), below[2])


def test_7_1_a_piles_last_card_leaves_it_empty(position):
    position.state.piles[Season.FALL] = ()
    train(position, "fall")
    position.place(LEAF, position.village(1))
    assert len(position.legal(Train)) == 3


def test_7_1_with_every_pile_empty_the_space_gives_nothing(position):
    position.empty_the_piles()
    position.place(LEAF, position.space(SPRING, 3))
    assert (position.asked, position.state.to_act, position.me.ingredients) == (
        None,
        1,
        Ingredients(),
    )


def test_7_2_a_fifth_creature_forces_a_release_which_may_be_the_new_one(position):
    position.own("a", "c", "n", "o")
    new = train(position, "q")
    assert position.legal() == [Release(creature) for creature in position.me.creatures]
    position.do(Release(new))
    assert (len(position.me.creatures), position.me.released) == (4, (new,))


def test_7_2_up_to_the_limit_nothing_can_be_released(position):
    position.own("a", "c", "n")
    train(position, "q")
    position.again()
    assert (len(position.me.creatures), position.legal(Release)) == (4, [])


def test_7_2_a_released_creature_has_no_power_and_still_scores(position):
    position.own("j", "c", "n", "o")
    train(position, "q")
    position.do(Release(position.creature("j")))
    position.again()
    position.place(LEAF, position.space(SPRING, 0))
    assert (position.me.ingredients, scores(position.state)[0].creatures) == (
        Ingredients(herb=1),
        5,
    )


def test_7_3_copies_add_up(position):
    position.own("j", "j2")
    position.place(LEAF, position.space(SPRING, 0))
    assert position.me.ingredients == Ingredients(herb=3)


def test_7_3_a_power_ignores_its_own_training(position):
    train(position, "p")
    assert position.me.tokens == 0


def test_7_3_powers_react_to_training_before_the_release(position):
    position.own("p", "c", "n", "o")
    train(position, "q")
    position.do(Release(position.creature("p")))
    assert position.me.tokens == 1


def test_7_4_a_creatures_space_takes_one_die_from_its_owner(position):
    position.own("l")
    position.own("l2", seat=1)
    assert (
        position.prices(LEAF, position.den("l")),
        position.prices(LEAF, position.den("l2")),
    ) == (
        {None},
        set(),
    )
    position.put(STONE, position.den("l"))
    assert position.prices(LEAF, position.den("l")) == set()


def test_7_4_swap_can_bring_another_seats_die(position):
    position.own("l")
    mine, theirs = (
        position.put(LEAF, position.den("l")),
        position.put(LEAF, position.village(0), seat=1),
    )
    position.drink("swap")
    position.do(Swap(mine, theirs))
    assert position.state.stacks[position.den("l")] == (theirs,)


def test_7_4_a_creatures_space_is_neither_forest_nor_village(position):
    position.own("l", "f", "g", "k")
    position.place(LEAF, position.den("l"))
    assert position.asked is None


def test_7_4_a_die_stays_on_a_released_creature_until_the_round_ends(position):
    position.own("l", "c", "n", "o")
    die = position.put(LEAF, position.den("l"))
    train(position, "p")
    position.do(Release(position.creature("l")))
    assert position.state.space_of(die) == position.den("l")
    position.end_round()
    position.again()
    assert (position.state.stacks, position.prices(LEAF, position.den("l"))) == ({}, set())


def test_7_5_a_berries_for_active_creatures_of_the_named_season(position):
    position.own("a", "c", "o")
    position.me.released = (position.creature("b"),)
    position.end_round()
    assert position.me.ingredients == Ingredients(berry=2)


@pytest.mark.parametrize("piles_empty", [False, True])
@pytest.mark.parametrize("cards", [["b"], ["b", "b2"]], ids=len)
def test_7_5_b_berries_instead_of_training(position, cards, piles_empty):
    position.own(*cards)
    if piles_empty:
        position.empty_the_piles()
    position.place(LEAF, position.space(SPRING, 3))
    position.do(Take(BERRY))
    assert position.me.ingredients == Ingredients(berry=len(cards))
    assert len(position.me.creatures) == len(cards)


def test_7_5_c_a_berry_for_the_first_scorch_of_each_turn(position):
    position.own("c", "g", "g2", seat=0)
    position.pool(seat=1)
    for turn, forest in enumerate([SPRING, SUMMER], 1):
        position.place(LEAF, position.village(1))
        position.do(Decline(), Scorch(position.space(forest, 0)), Scorch(position.space(forest, 1)))
        assert position.me.ingredients == Ingredients(berry=turn)


def test_7_5_d_one_of_the_named_ingredient_becomes_a_berry(position):
    position.own("d")
    position.place(WATER, position.space(SPRING, 0))
    assert position.me.ingredients == Ingredients(herb=2, berry=1)
    position.again()
    position.place(WATER, position.space(SPRING, 2))
    assert position.me.ingredients == Ingredients(herb=2, crystal=3, berry=1)


def test_7_5_d_acts_once_in_each_placement(position):
    position.own("d", "k")
    for placements in (1, 2):
        position.again()
        position.place(LEAF, position.village(0))
        position.do(Take(HERB))
        assert position.me.ingredients == Ingredients(*[placements] * 4)


@pytest.mark.parametrize(("helpers", "berries"), [([], 1), (["j"], 2)], ids=str)
def test_7_5_d_copies_turn_no_more_than_was_gathered(position, helpers, berries):
    position.own("d", "d2", *helpers)
    position.stock(herb=1)
    position.place(LEAF, position.space(SPRING, 0))
    assert position.me.ingredients == Ingredients(herb=1, berry=berries)


def test_7_5_e_an_element_die_gathers_two_berries(position):
    position.own("e")
    assert position.prices(LEAF, position.den("e")) == set()
    position.place(WATER, position.den("e"))
    assert position.me.ingredients == Ingredients(berry=2)


def test_7_5_f_placing_in_the_named_season_may_scorch_anywhere(position):
    position.own("f")
    position.place(LEAF, position.space(SUMMER, 0))
    assert position.asked is None
    position.again()
    position.place(LEAF, position.space(SPRING, 0))
    assert position.legal(Decline)
    position.do(Scorch(position.space(FALL, 2)))
    assert position.state.scorched == {position.space(FALL, 2)}


def test_7_5_g_placing_in_the_village_may_scorch(position):
    position.own("g")
    position.place(LEAF, position.space(SPRING, 0))
    assert position.asked is None
    position.again()
    position.place(LEAF, position.village(0))
    assert position.asked is ChoiceKind.SCORCH


def test_7_5_h_water_and_fire_turn_to_wind_before_or_after_placing(position):
    position.own("h", "h2")
    position.pool(LEAF, WATER, FIRE)
    assert position.legal(TurnDie) == [TurnDie(WATER, WIND), TurnDie(FIRE, WIND)]
    position.do(TurnDie(FIRE, WIND))
    position.place(LEAF, position.village(0))
    position.do(TurnDie(WATER, WIND))
    assert [position.state.faces[die] for die in position.me.pool] == [WIND, WIND]
    assert position.state.to_act == 1


def test_7_5_i_an_element_die_may_move(position):
    position.own("i")
    die = position.put(LEAF, position.space(SPRING, 0), seat=1)
    position.place(WATER, position.den("i"))
    assert position.legal(Decline)
    position.do(Move(die, position.space(FALL, 1)))
    assert position.state.space_of(die) == position.space(FALL, 1)


@pytest.mark.parametrize(
    ("face", "forest", "herbs"), [(LEAF, SPRING, 2), (WATER, SPRING, 4), (LEAF, SUMMER, 1)]
)
def test_7_5_j_one_more_from_the_named_season(position, face, forest, herbs):
    position.own("j")
    position.place(face, position.space(forest, 0))
    assert position.me.ingredients == Ingredients(herb=herbs)


def test_7_5_k_placing_in_the_village_gathers_a_choice(position):
    position.own("k")
    position.place(LEAF, position.village(0))
    position.do(Take(CRYSTAL))
    assert position.me.ingredients == Ingredients(1, 1, 2)


def test_7_5_l_a_forage_die_gathers_three_of_the_named_ingredient(position):
    position.own("l")
    assert position.prices(WATER, position.den("l")) == set()
    position.place(LEAF, position.den("l"))
    assert position.me.ingredients == Ingredients(crystal=3)


def test_7_5_m_an_element_die_gathers_one_of_each(position):
    position.own("m")
    position.place(WATER, position.den("m"))
    assert position.me.ingredients == Ingredients(1, 1, 1)


@pytest.mark.parametrize(("forest", "points"), [(SPRING, 2), (SUMMER, 0)])
def test_7_5_n_points_for_claiming_the_named_season(position, forest, points):
    position.own("n")
    position.put(LEAF, position.space(forest, 0))
    position.end_round()
    assert (position.me.forests, position.me.tokens) == ((forest,), points)


def test_7_5_o_a_point_for_brewing_even_in_the_turn_that_trained_it(position):
    position.stock(berry=3)
    train(position, "o")
    position.do(*position.legal(Brew))
    assert position.me.tokens == 1


def test_7_5_p_a_point_for_training(position):
    position.own("p")
    train(position, "p2")
    assert position.me.tokens == 1


def test_7_5_q_berries_buy_points_once_a_round(position):
    position.own("q")
    position.stock(herb=2, berry=4)
    position.end_round()
    one, two = BuyPoints(Ingredients(berry=1), 2), BuyPoints(Ingredients(berry=2), 4)
    assert position.legal() == [one, two, Decline()]
    position.do(two)
    assert (position.me.tokens, position.me.ingredients) == (4, Ingredients(herb=2, berry=2))
    assert position.state.round == 2


def test_7_5_r_sets_of_one_ingredient_buy_points_and_berries_are_wild(position):
    position.own("r")
    position.stock(herb=2, shroom=1, berry=1)
    position.end_round()
    assert set(position.legal(BuyPoints)) == {
        BuyPoints(Ingredients(herb=2), 2),
        BuyPoints(Ingredients(herb=1, berry=1), 2),
        BuyPoints(Ingredients(shroom=1, berry=1), 2),
        BuyPoints(Ingredients(herb=2, berry=1), 4),
    }


def test_7_5_r_a_payment_of_berries_alone_is_listed_once(position):
    position.own("r")
    position.stock(berry=2)
    position.end_round()
    assert position.legal(BuyPoints) == [BuyPoints(Ingredients(berry=2), 2)]
