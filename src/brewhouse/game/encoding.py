"""Finds what makes a payload mean different things to different parsers."""

from typing import Any

from google.protobuf.empty_pb2 import Empty
from google.protobuf.unknown_fields import UnknownFieldSet

from brewhouse.v1.log_pb2 import EntryContent

_VARINT, _LENGTH_DELIMITED = 0, 2


def ambiguity_in(payload: bytes, descriptor: Any = EntryContent.DESCRIPTOR) -> str:
    """A sentence on the first field that is unknown or given twice, or else empty."""
    seen = set()
    raw_fields: Any = UnknownFieldSet(Empty.FromString(payload))
    for raw in raw_fields:
        field = descriptor.fields_by_number.get(raw.field_number)
        if field is None or raw.wire_type not in _wire_types(field):
            return "The payload holds a field that its format does not have."
        place = field.containing_oneof or field
        if place in seen and not field.is_repeated:
            return f"The payload gives `{place.name.lstrip('_')}` twice."
        seen.add(place)
        if field.message_type and (inner := ambiguity_in(raw.data, field.message_type)):
            return inner
    return ""


def _wire_types(field: Any) -> tuple[int, ...]:
    if field.type in (field.TYPE_MESSAGE, field.TYPE_STRING, field.TYPE_BYTES):
        return (_LENGTH_DELIMITED,)
    return (_VARINT, _LENGTH_DELIMITED) if field.is_repeated else (_VARINT,)
