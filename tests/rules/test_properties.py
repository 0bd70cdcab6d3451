"""What holds at every step of every game."""

import doctest
import pickle
import random
import re

import pytest

from brewhouse import rules
from brewhouse.rules import (
    HIDDEN,
    Action,
    ChoiceKind,
    Event,
    IllegalActionError,
    Ingredient,
    Manner,
    advance,
    builtin_rulesets,
    decide,
    events,
    evolve,
    guess_hidden,
    legal_actions,
    new_state,
    set_up,
    stand_in,
)
from tests.rules.games import SETTINGS, Dice, choose, games
from tests.rules.position import FixedChance

LABEL = re.compile(
    r"first-seat|character/[0-3]|(forest|potion|creature/(spring|summer|fall|winter))/\d+"
    r"|roll/[1-4]/[0-3]/\d+/\d+"
)


def steps(count=72):
    return [step for game in games(count) for step in game.steps]


def assert_conserved(state):
    seats, ruleset = state.seats, state.ruleset
    dice = [*state.aside, *state.placed_dice(), *(die for seat in seats for die in seat.pool)]
    assert sorted(dice) == list(range(1, 6 * len(seats) + 1))

    potions = [*state.potion_deck, *state.market, *filter(None, [state.revealed])]
    potions += [card for seat in seats for card in seat.hand + seat.drunk + seat.reserved]
    assert sorted(potions) == list(ruleset.potions)

    creatures = [*state.shown.values(), *(card for pile in state.piles.values() for card in pile)]
    creatures += [card for seat in seats for card in seat.creatures + seat.released]
    assert sorted(creatures) == list(ruleset.creatures)

    assert all(seat.ingredients.count(kind) >= 0 for seat in seats for kind in Ingredient)
    assert 0 <= state.scorch_tokens <= 10
    assert not state.scorched & state.stacks.keys()
    assert all(state.stacks.values())


def test_the_games_reach_every_kind_of_action_event_choice_and_placement():
    happened = [event for game in games() for event in game.events]
    assert {type(step.action) for step in steps()} == set(Action.__subclasses__())
    assert set(map(type, happened)) == set(Event.__subclasses__())
    assert {e.choice.kind for e in happened if isinstance(e, events.ChoiceOpened)} == set(
        ChoiceKind
    )
    assert {e.manner for e in happened if isinstance(e, events.DiePlaced)} == {None, *Manner}


def test_no_game_gets_stuck_or_lists_an_action_twice():
    for step in steps():
        assert step.before.to_act is not None
        assert len(set(step.legal)) == len(step.legal) > 0


def test_every_listed_action_is_accepted_and_deciding_changes_nothing():
    for step in steps(12)[::3]:
        state = step.before.copy()
        for action in step.legal:
            assert decide(state, action, FixedChance())
        assert state == step.before


def test_no_other_action_is_accepted():
    chance = random.Random(0)
    for game in games(12):
        for index, step in enumerate(game.steps):
            # What is legal at nearby moments makes the nearest misses.
            nearby = game.steps[max(0, index - 4) : index + 4] + chance.sample(game.steps, 4)
            state = step.before.copy()
            for action in (chance.choice(other.legal) for other in nearby):
                if action not in step.legal:
                    with pytest.raises(IllegalActionError):
                        advance(state, action, FixedChance())
            assert state == step.before


def test_dice_and_cards_are_conserved():
    for step in steps():
        assert_conserved(step.after)


def test_every_forest_is_claimed_or_discarded_once():
    for game in games():
        claimed = [card for seat in game.states[-1].seats for card in seat.forests]
        discarded = [e.forest for e in game.events if isinstance(e, events.ForestDiscarded)]
        assert sorted(claimed + discarded) == list(game.undealt.forest_deck)


def test_a_seat_is_over_its_creature_limit_only_while_it_releases():
    for step in steps():
        state = step.after
        for seat, holdings in enumerate(state.seats):
            releasing = any(c.kind is ChoiceKind.RELEASE and c.seat == seat for c in state.choices)
            assert (len(holdings.creatures) > state.creature_limit(seat)) == releasing


def test_events_alone_rebuild_the_state_at_every_step():
    for game in games():
        replay = game.undealt.copy()
        batches = [game.deal] + [step.events for step in game.steps]
        for batch, live in zip(batches, game.states, strict=True):
            for event in batch:
                evolve(replay, event)
            assert replay == live


def test_deciding_gives_the_events_that_advancing_does():
    for step in steps(12):
        state = step.before.copy()
        assert decide(state, step.action, Dice(1)) == advance(
            state, step.action, Dice(1), step.legal
        )


def test_labels_follow_their_grammar_and_never_repeat():
    for game in games():
        assert len(set(game.labels)) == len(game.labels)
        assert all(map(LABEL.fullmatch, game.labels))


def test_a_view_is_the_same_whatever_it_hides():
    for number, step in enumerate(steps(24)):
        state, seat = step.before, step.before.to_act
        seen = state.seen_by(seat)
        for other, holdings in enumerate(seen.seats):
            assert other == seat or set(holdings.hand + holdings.drunk) <= {HIDDEN}
        guess = guess_hidden(seen, Dice(number))
        assert_conserved(guess)
        assert guess.seen_by(seat) == seen
        assert legal_actions(seen) == step.legal


def test_a_view_can_be_played_to_the_end():
    for seed, game in enumerate(games(12)):
        state, dice = game.states[len(game.steps) // 2].seen_by(0), Dice(seed)
        while not state.over:
            advance(state, choose(legal_actions(state), dice.random), dice)
        assert state.round == 4


def test_the_stand_in_soon_ends_any_turn():
    for step in steps(24)[::2]:
        state, played = step.before.copy(), 0
        while state.turn == step.before.turn and state.turn_seat is not None:
            advance(state, stand_in(state), FixedChance())
            played += 1
        assert played <= 12


@pytest.mark.parametrize(("name", "seats", "characters"), SETTINGS)
def test_stand_ins_finish_a_game_and_claim_nothing(name, seats, characters):
    state, dice = new_state(builtin_rulesets()[name], seats, characters), Dice(0)
    set_up(state, dice)
    while not state.over:
        advance(state, stand_in(state), dice)
    assert not any(holdings.forests for holdings in state.seats)
    with pytest.raises(ValueError, match="Nobody is to act"):
        stand_in(state)


def test_a_state_can_be_pickled():
    for step in steps(2)[::10]:
        twin = pickle.loads(pickle.dumps(step.before))
        assert twin == step.before
        assert legal_actions(twin) == step.legal


def test_the_packages_example_runs():
    failed, attempted = doctest.testmod(rules)
    assert (failed, attempted > 0) == (0, True)
