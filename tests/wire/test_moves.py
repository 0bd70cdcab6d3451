import pytest
from google.protobuf import json_format

from brewhouse import wire
from brewhouse.rules import Action, Cause, Event, Face, Ingredient, Manner, actions, events
from brewhouse.v1 import actions_pb2, events_pb2
from tests.rules.games import games


def action_message(fields):
    return json_format.ParseDict(fields, actions_pb2.Action())


@pytest.mark.parametrize(
    ("base", "message"), [(Action, actions_pb2.Action), (Event, events_pb2.Event)]
)
def test_each_class_has_the_fields_of_its_message(base, message):
    kinds = [field.message_type for field in message.DESCRIPTOR.fields]
    assert {kind.name: tuple(kind.fields_by_name) for kind in kinds} == {
        kind.__name__: kind.__struct_fields__ for kind in base.__subclasses__()
    }


def test_every_legal_action_comes_back_the_same():
    for action in {action for game in games() for step in game.steps for action in step.legal}:
        message = wire.encode_action(action)
        assert message.SerializeToString() == wire.action_bytes(action)
        assert wire.decode_action(message) == action


def test_every_event_comes_back_the_same():
    for event in {event for game in games() for event in game.events}:
        assert wire.encode_event(event).SerializeToString() == wire.event_bytes(event)
        assert wire.event_from_bytes(wire.event_bytes(event)) == event
        assert wire.decode_event(wire.encode_event(event)) == event


def test_an_action_in_json_and_in_bytes():
    action = actions.Place(Face.STONE, 17, Ingredient.BERRY)
    assert json_format.MessageToDict(wire.encode_action(action)) == {
        "place": {"face": "FACE_STONE", "space": 17, "pay": "INGREDIENT_BERRY"}
    }
    assert wire.action_bytes(action).hex() == "0a06080210111804"


def test_an_event_in_json_names_seat_zero():
    event = events.DiePlaced(0, 5, Face.FIRE, 17, Manner.COVERED, cause=Cause(potion=3))
    assert json_format.MessageToDict(wire.encode_event(event))["diePlaced"] == {
        "seat": 0,
        "die": 5,
        "face": "FACE_FIRE",
        "space": 17,
        "manner": "MANNER_COVERED",
        "cause": {"potion": 3},
    }


def test_actions_of_two_kinds_with_the_same_fields_are_not_confused():
    assert wire.action_bytes(actions.Train(3)) != wire.action_bytes(actions.Release(3))


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({}, "empty"),
        ({"place": {"space": 1}}, "`face` is missing"),
        ({"place": {"face": 99, "space": 1}}, "`face` has the unknown value 99"),
        ({"place": {"face": 1, "space": 1, "pay": -1}}, "`pay` has the unknown value -1"),
        ({"brew": {"potion": 1}}, "`payment` is missing"),
        ({"reroll": {"dice": [1] * 10_000}}, "far too long"),
    ],
)
def test_a_malformed_action_says_what_is_wrong(fields, message):
    with pytest.raises(wire.MalformedActionError, match=message):
        wire.decode_action(action_message(fields))


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"\xff",
        bytes.fromhex("fa0600"),
        bytes.fromhex("0a0408007801"),
        bytes.fromhex("0a00"),
        events_pb2.Event(dice_rolled={"seat": 0, "dice": [1], "faces": [9]}).SerializeToString(),
        events_pb2.Event(dice_rolled={"seat": 0, "dice": [1] * 999}).SerializeToString(),
    ],
    ids=["empty", "damaged", "later kind", "later field", "no seat", "later face", "too long"],
)
def test_an_event_that_is_not_fully_understood_is_refused(data):
    with pytest.raises(wire.UnknownEventError):
        wire.event_from_bytes(data)
