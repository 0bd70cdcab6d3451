"""Rule 9: the end of a round."""

import random

import pytest

from brewhouse.rules import (
    Cause,
    Character,
    Ingredients,
    advance,
    controller,
    events,
    legal_actions,
    stand_in,
)
from brewhouse.rules.actions import BuyPoints, Claim, Decline
from tests.rules.games import Dice, choose, games
from tests.rules.position import FALL, FIRE, LEAF, SPRING, STONE, SUMMER, WATER, Position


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
    position = Position(seats=3)
    for index, (face, seat) in enumerate(dice):
        position.put(face, position.space(SPRING, index), seat)
    assert controller(position.state, SPRING) == expected


def test_9_2_controlled_forests_are_claimed_and_the_rest_leave(position):
    position.put(LEAF, position.space(SPRING, 0))
    position.put(LEAF, position.space(FALL, 0), seat=1)
    position.end_round()
    assert (position.me.forests, position.other.forests) == ((SPRING,), (FALL,))
    assert SUMMER not in position.state.row + position.state.forest_deck


def test_9_2_the_warden_comes_after_the_claims_and_its_claim_is_like_any_other():
    position = Position(character=Character.WARDEN)
    position.own("n")
    position.stock(berry=2)
    position.put(LEAF, position.space(SPRING, 0))
    position.put(LEAF, position.space(SPRING, 1), seat=1)
    position.put(LEAF, position.space(FALL, 0), seat=1)
    position.end_round()
    assert (position.other.forests, position.state.row) == ((FALL,), (SPRING, SUMMER))
    position.do(Claim(SPRING))
    assert position.me.tokens == 2
    assert position.happened(events.ForestDiscarded) == [events.ForestDiscarded(SUMMER)]


def test_9_3_seats_go_in_turn_order_each_with_gains_before_trades():
    position = Position(seats=3)
    position.state.first_seat = 1
    position.own("q", "a", seat=0)
    position.own("q2", "a2", seat=1)
    position.end_round()
    assert (
        position.state.to_act,
        position.other.ingredients.berry,
        position.me.ingredients.berry,
    ) == (
        1,
        1,
        0,
    )
    position.do(Decline())
    assert (position.state.to_act, position.me.ingredients.berry, position.state.round) == (0, 1, 1)


def test_9_3_trades_are_offered_oldest_creature_first_while_they_are_affordable(position):
    position.own("r", "q", "q2")
    position.stock(berry=2)
    position.end_round()
    assert position.state.choices[0].cause == Cause(creature=position.creature("r"))
    position.do(Decline())
    assert position.state.choices[0].cause == Cause(creature=position.creature("q"))
    position.do(BuyPoints(Ingredients(berry=2), 4))
    assert position.state.round == 2


def test_9_3_powers_resolve_after_the_fourth_round_too(position):
    for _ in range(3):
        position.end_round()
    position.own("q")
    position.stock(berry=1)
    position.end_round()
    assert not position.state.over
    position.do(BuyPoints(Ingredients(berry=1), 2))
    assert (position.state.over, position.me.tokens) == (True, 2)


def test_9_4_the_board_is_reset_for_the_next_round(position):
    state = position.state
    position.put(LEAF, position.village(0))
    state.scorched = frozenset({position.space(SPRING, 0)})
    state.market = (1, 2)
    position.end_round()
    assert (state.stacks, state.aside, state.scorch_tokens) == ({}, (), 10)
    assert (state.village, state.row, state.market) == (
        position.ruleset.night,
        (4, 5, 6),
        (1, 2, 5, 6),
    )
    assert (state.first_seat, state.to_act) == (1, 1)
    position.end_round()
    assert (state.village, state.first_seat) == (position.ruleset.day, 0)


def test_9_4_the_game_ends_with_the_forest_deck(position):
    for _ in range(4):
        position.end_round()
    assert (position.state.over, position.state.forest_deck) == (True, ())
    assert (position.state.to_act, position.legal()) == (None, [])


def test_9_4_every_round_knows_who_started_the_game():
    for game in games(12):
        dealt = [state for state in game.states if state.round]
        assert {state.starter for state in dealt} == {dealt[0].first_seat}


@pytest.mark.parametrize("seed", range(12))
def test_9_5_once_time_is_called_the_turn_comes_to_every_seat_equally_often(seed):
    chance, game = random.Random(seed), games(12)[seed]
    ending = [state for state in game.states if state.choices and state.turn_seat is None]
    for called_in in chance.sample(game.states[:-1], 12) + ending:
        state, log = called_in.copy(), []
        state.time_called = True
        while not state.over:
            log += advance(state, choose(legal_actions(state), chance), Dice(seed))

        lap = list(called_in.seats_from(called_in.first_seat))
        owed = [] if called_in.turn_seat is None else lap[lap.index(called_in.turn_seat) + 1 :]
        turns = [event.seat for event in log if isinstance(event, events.TurnStarted)]
        assert turns == [seat for seat in owed if called_in.seats[seat].pool]
        assert (state.round, state.row) == (called_in.round, ())


def test_9_5_the_forests_of_a_round_that_is_cut_short_are_claimed():
    position = Position(seats=2)
    state = position.state
    position.put(LEAF, position.space(SPRING, 0), 1)
    state.time_called = True
    while not state.over:
        position.do(stand_in(state))
    assert state.seats[1].forests == (SPRING,)
