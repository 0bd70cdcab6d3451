"""Refuses a request that this release could only misread.

A newer client may add a field to a request itself, which is skipped as protobuf's custom is. But
skipping part of a message inside it, such as settings or a ruling, would make something else than
was asked for. So would taking an unknown enum value for the default.
"""

from functools import cache
from typing import Any

from google.protobuf.message import Message
from google.protobuf.unknown_fields import UnknownFieldSet

from brewhouse.v1.actions_pb2 import Action
from brewhouse_server.reasons import CommonReason


def has_values_to_check(kind: type[Message]) -> bool:
    return bool(_fields_to_check(kind.DESCRIPTOR))


def check_understood(message: Message, path: str = "") -> None:
    for field in _fields_to_check(message.DESCRIPTOR):
        if field.has_presence and not message.HasField(field.name):
            continue
        name, held = path + field.name, getattr(message, field.name)
        for value in held if field.is_repeated else [held]:
            if field.enum_type:
                if value not in field.enum_type.values_by_number:
                    raise CommonReason.BAD_REQUEST.error(f"`{name}` has no value {value}.")
                continue
            if unknown := UnknownFieldSet(value):
                raise CommonReason.BAD_REQUEST.error(
                    f"`{name}` has no field {unknown[0].field_number}."
                )
            check_understood(value, f"{name}.")


@cache
def _fields_to_check(descriptor: Any) -> list[Any]:
    """An action is left to the engine, which takes only one that it has offered."""
    return [
        field
        for field in descriptor.fields
        if field.enum_type
        or (
            field.message_type not in (None, Action.DESCRIPTOR)
            and not field.message_type.GetOptions().map_entry
        )
    ]
