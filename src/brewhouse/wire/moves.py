"""Actions and events. Games keep repeating the same few thousand, so conversions are cached."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from google.protobuf.message import DecodeError
from google.protobuf.message_factory import GetMessageClass

from brewhouse.errors import BrewhouseError
from brewhouse.rules import Action, Event, actions, events
from brewhouse.v1 import actions_pb2, events_pb2
from brewhouse.wire.convert import FieldError, read, writer
from brewhouse.wire.framing import field

# No real action or event is near this long, and a hostile one must not fill a cache.
_MAX_BYTES = 512
_MOST_EVENTS_KEPT = 1 << 14


class MalformedActionError(BrewhouseError):
    """A message is not an action at all, as opposed to one that the rules refuse."""


class UnknownEventError(BrewhouseError):
    """An event is damaged, or comes from a later release. It must never be skipped."""


def _classes(message: Any, module: Any) -> dict[str, Any]:
    """The class of the rules for each field of the message's `kind`."""
    fields = message.DESCRIPTOR.oneofs_by_name["kind"].fields
    return {one.name: getattr(module, one.message_type.name) for one in fields}


def _writers(message: Any, classes: dict[str, Any]) -> dict[Any, tuple[int, Callable[..., bytes]]]:
    """For each class, the number of its field in `kind`, and what serializes it."""
    fields = message.DESCRIPTOR.fields_by_name
    return {
        kind: (fields[name].number, writer(kind, GetMessageClass(fields[name].message_type)))
        for name, kind in classes.items()
    }


_ACTIONS = _classes(actions_pb2.Action, actions)
_EVENTS = _classes(events_pb2.Event, events)
_WRITERS = _writers(actions_pb2.Action, _ACTIONS) | _writers(events_pb2.Event, _EVENTS)


def encode_action(action: Action) -> actions_pb2.Action:
    return actions_pb2.Action.FromString(action_bytes(action))


@lru_cache(maxsize=8192)
def action_bytes(action: Action) -> bytes:
    """A serialized `Action`."""
    number, write = _WRITERS[type(action)]
    return field(number, write(action))


def decode_action(message: actions_pb2.Action) -> Action:
    data = message.SerializeToString()
    if len(data) > _MAX_BYTES:
        raise MalformedActionError("The action is far too long.")
    return _action_from_bytes(data)


@lru_cache(maxsize=8192)
def _action_from_bytes(data: bytes) -> Action:
    message = actions_pb2.Action.FromString(data)
    kind = message.WhichOneof("kind")
    if kind is None:
        raise MalformedActionError("The action is empty, or of a kind that is not known here.")
    try:
        action: Action = read(_ACTIONS[kind], getattr(message, kind))
    except FieldError as error:
        raise MalformedActionError(f"In the action `{kind}`, {error}.") from None
    return action


def encode_event(event: Event) -> events_pb2.Event:
    return events_pb2.Event.FromString(event_bytes(event))


@lru_cache(maxsize=8192)
def event_bytes(event: Event) -> bytes:
    """A serialized `Event`."""
    number, write = _WRITERS[type(event)]
    return field(number, write(event))


def decode_event(message: events_pb2.Event) -> Event:
    return event_from_bytes(message.SerializeToString())


@lru_cache(maxsize=_MOST_EVENTS_KEPT)
def event_from_bytes(data: bytes) -> Event:
    """The event in a serialized `Event`, all of whose fields must be known."""
    if len(data) > _MAX_BYTES:
        raise UnknownEventError("An event is far too long.")
    try:
        message = events_pb2.Event.FromString(data)
    except DecodeError:
        raise UnknownEventError("An event is not valid protobuf.") from None
    kind = message.WhichOneof("kind")
    size = message.ByteSize()
    message.DiscardUnknownFields()
    if kind is None or message.ByteSize() != size:
        raise UnknownEventError("An event has a kind or a field that this release doesn't know.")
    try:
        event: Event = read(_EVENTS[kind], getattr(message, kind))
    except FieldError as error:
        raise UnknownEventError(f"In the event `{kind}`, {error}.") from None
    return event
