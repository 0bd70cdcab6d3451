"""Rule 9: the end of a round."""

import pytest

from brewhouse.rules import Cause, Character, Ingredients, controller, events
from brewhouse.rules.actions import BuyPoints, Claim, Decline
from tests.rules.table import FALL, FIRE, LEAF, SPRING, STONE, SUMMER, WATER, Table


@pytest.mark.parametrize(
    ("dice", "expected"),
    [
        ([], None),
        ([(LEAF, 1)], 1),
        ([(LEAF, 0), (LEAF, 1)], None),
        ([(LEAF, 0), (STONE, 0), (LEAF, 1), (LEAF, 2)], 0),
        ([(LEAF, 0), (WATER, 0)], None),
        ([(LEAF, 0), (LEAF, 0), (WATER, 1), (LEAF, 1)], 0),
        ([(LEAF, 0), (LEAF, 0), (WATER, 1), (FIRE, 2)], None),
        ([(WATER, 0)], None),
    ],
)
def test_9_1_control_needs_more_dice_than_each_seat_and_than_the_elements(dice, expected):
    table = Table(seats=3)
    for index, (face, seat) in enumerate(dice):
        table.put(face, table.space(SPRING, index), seat)
    assert controller(table.state, SPRING) == expected


def test_9_2_controlled_forests_are_claimed_and_the_rest_leave(table):
    table.put(LEAF, table.space(SPRING, 0))
    table.put(LEAF, table.space(FALL, 0), seat=1)
    table.end_round()
    assert (table.me.forests, table.other.forests) == ((SPRING,), (FALL,))
    assert SUMMER not in table.state.row + table.state.forest_deck


def test_9_2_the_warden_comes_after_the_claims_and_its_claim_is_like_any_other():
    table = Table(character=Character.WARDEN)
    table.own("n")
    table.stock(berry=2)
    table.put(LEAF, table.space(SPRING, 0))
    table.put(LEAF, table.space(SPRING, 1), seat=1)
    table.put(LEAF, table.space(FALL, 0), seat=1)
    table.end_round()
    assert (table.other.forests, table.state.row) == ((FALL,), (SPRING, SUMMER))
    table.do(Claim(SPRING))
    assert table.me.tokens == 2
    assert table.happened(events.ForestDiscarded) == [events.ForestDiscarded(SUMMER)]


def test_9_3_seats_go_in_turn_order_each_with_gains_before_trades():
    table = Table(seats=3)
    table.state.first_seat = 1
    table.own("q", "a", seat=0)
    table.own("q2", "a2", seat=1)
    table.end_round()
    assert (table.state.to_act, table.other.ingredients.berry, table.me.ingredients.berry) == (
        1,
        1,
        0,
    )
    table.do(Decline())
    assert (table.state.to_act, table.me.ingredients.berry, table.state.round) == (0, 1, 1)


def test_9_3_trades_are_offered_oldest_creature_first_while_they_are_affordable(table):
    table.own("r", "q", "q2")
    table.stock(berry=2)
    table.end_round()
    assert table.state.choices[0].cause == Cause(creature=table.creature("r"))
    table.do(Decline())
    assert table.state.choices[0].cause == Cause(creature=table.creature("q"))
    table.do(BuyPoints(Ingredients(berry=2), 4))
    assert table.state.round == 2


def test_9_3_powers_resolve_after_the_fourth_round_too(table):
    for _ in range(3):
        table.end_round()
    table.own("q")
    table.stock(berry=1)
    table.end_round()
    assert not table.state.over
    table.do(BuyPoints(Ingredients(berry=1), 2))
    assert (table.state.over, table.me.tokens) == (True, 2)


def test_9_4_the_table_is_reset_for_the_next_round(table):
    state = table.state
    table.put(LEAF, table.village(0))
    state.scorched = frozenset({table.space(SPRING, 0)})
    state.market = (1, 2)
    table.end_round()
    assert (state.stacks, state.aside, state.scorch_tokens) == ({}, (), 10)
    assert (state.village, state.row, state.market) == (
        table.ruleset.night,
        (4, 5, 6),
        (1, 2, 5, 6),
    )
    assert (state.first_seat, state.to_act) == (1, 1)
    table.end_round()
    assert (state.village, state.first_seat) == (table.ruleset.day, 0)


def test_9_4_the_game_ends_with_the_forest_deck(table):
    for _ in range(4):
        table.end_round()
    assert (table.state.over, table.state.forest_deck) == (True, ())
    assert (table.state.to_act, table.legal()) == (None, [])
