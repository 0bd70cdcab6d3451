"""A refusal names its reason, and changes nothing."""

import pickle

import pytest

from brewhouse.rules import IllegalActionError, Ingredients, advance
from brewhouse.rules.actions import Brew, Decline, Drink, EndTurn, Place, Take, TurnDie
from brewhouse.rules.refusals import REASONS
from tests.rules.position import (
    BERRY,
    CHEAP,
    FALL,
    FIRE,
    HERB,
    LEAF,
    SPRING,
    SUMMER,
    WATER,
    WIND,
    WINTER,
)


@pytest.fixture
def position(position):
    position.put(LEAF, position.space(SUMMER, 0), seat=1)
    position.state.scorched = frozenset({position.space(FALL, 0)})
    position.stock(herb=2, shroom=1)
    position.hold("swap")
    return position


def given(position, action, **fields):
    for name, value in fields.items():
        setattr(position.state, name, value)
    return action


def choosing(position, action):
    position.drink("change")
    return action


CASES = [
    ("GAME_NOT_STARTED", lambda t: given(t, EndTurn(), turn_seat=None)),
    ("GAME_OVER", lambda t: given(t, EndTurn(), turn_seat=None, over=True)),
    ("CHOICE_OPEN", lambda t: choosing(t, Place(LEAF, t.village(0)))),
    ("CHOICE_REQUIRED", lambda t: choosing(t, Decline())),
    ("NOT_AN_OPTION", lambda t: choosing(t, TurnDie(LEAF, FIRE))),
    ("NO_CHOICE_OPEN", lambda t: Take(HERB)),
    ("MUST_PLACE", lambda t: EndTurn()),
    ("ALREADY_PLACED", lambda t: given(t, Place(LEAF, t.village(0)), placed=True)),
    ("ALREADY_BREWED", lambda t: given(t, Brew(CHEAP, Ingredients(2, 1)), brewed=True)),
    ("ALREADY_DRANK", lambda t: given(t, Drink(t.hold("change")), drank=True)),
    ("NO_SUCH_DIE", lambda t: Place(FIRE, t.village(0))),
    ("NO_SUCH_SPACE", lambda t: Place(LEAF, 9999)),
    ("NO_SUCH_SPACE", lambda t: Place(LEAF, t.space(WINTER, 0))),
    ("NO_SUCH_SPACE", lambda t: Place(LEAF, t.den("l"))),
    ("NO_SUCH_SPACE", lambda t: Place(LEAF, t.ruleset.night[0].id)),
    ("SPACE_SCORCHED", lambda t: Place(LEAF, t.space(FALL, 0))),
    ("SPACE_OCCUPIED", lambda t: Place(WATER, t.space(SUMMER, 0))),
    ("WRONG_FACE", lambda t: Place(LEAF, t.space(SPRING, 1))),
    ("WRONG_FACE", lambda t: Place(LEAF, t.village_for(FIRE), HERB)),
    ("CANNOT_AFFORD", lambda t: Place(LEAF, t.space(SPRING, 1), BERRY)),
    ("CANNOT_AFFORD", lambda t: Brew(2, Ingredients(shroom=4, crystal=4))),
    ("WRONG_PAYMENT", lambda t: Place(LEAF, t.space(SPRING, 1), HERB)),
    ("WRONG_PAYMENT", lambda t: Place(LEAF, t.space(SPRING, 0), HERB)),
    ("WRONG_PAYMENT", lambda t: Brew(CHEAP, Ingredients(herb=2))),
    ("POTION_NOT_OFFERED", lambda t: Brew(9999, Ingredients(herb=2))),
    ("POTION_NOT_IN_HAND", lambda t: Drink(t.hold("change", seat=1))),
    ("POTION_HAS_NO_USE", lambda t: Drink(t.potion("swap"))),
    ("NO_SUCH_POWER", lambda t: TurnDie(WATER, WIND)),
]


@pytest.mark.parametrize(("reason", "attempt"), CASES, ids=[reason for reason, _ in CASES])
def test_the_reason_fits_the_mistake(position, reason, attempt):
    action = attempt(position)
    before = position.state.copy()
    with pytest.raises(IllegalActionError) as refused:
        advance(position.state, action, position.chance)
    assert (refused.value.reason, str(refused.value)) == (reason, REASONS[reason])
    assert position.state == before


def test_every_reason_has_a_case():
    assert {reason for reason, _ in CASES} == set(REASONS)


def test_a_refusal_survives_the_trip_from_a_worker_process():
    error = pickle.loads(pickle.dumps(IllegalActionError("GAME_OVER", "The game is over.")))
    assert (error.reason, str(error)) == ("GAME_OVER", "The game is over.")
