"""Converts between a class of the rules and the message that has the same fields."""

from collections.abc import Callable
from enum import StrEnum
from functools import cache, lru_cache, partial
from operator import call
from typing import Any, TypeAlias, get_args, get_type_hints

from google.protobuf.message import Message
from msgspec import Struct
from msgspec.structs import astuple

_Reader: TypeAlias = Callable[[Message], Any]


class FieldError(ValueError):
    """A message lacks a field that the rules need, or has a value that they don't know."""


def plain(value: Any) -> Any:
    """A value of the rules, in the form that a message's constructor takes."""
    if isinstance(value, Struct):
        fields = ((name, getattr(value, name)) for name in value.__struct_fields__)
        return {name: plain(field) for name, field in fields if field is not None}
    if isinstance(value, StrEnum):
        return _enum_name(value)
    if isinstance(value, tuple):
        return [plain(item) for item in value]
    return value


def writer(kind: type[Struct], message_type: type[Message]) -> Callable[[Any], bytes]:
    """Serializes a value as its message would. Fields have few values, so each is encoded once."""

    def encode(name: str, value: Any) -> bytes:
        return message_type(**{name: plain(value)}).SerializeToString()

    fields = [lru_cache(maxsize=8192)(partial(encode, name)) for name in kind.__struct_fields__]
    return lambda value: b"".join(map(call, fields, astuple(value)))


def read(kind: type[Struct], message: Message) -> Any:
    return kind(*[reader(message) for reader in _readers(kind, message.DESCRIPTOR)])


@lru_cache(maxsize=None, typed=True)
def _enum_name(member: StrEnum) -> str:
    # `ChoiceKind` is `Choice.Kind` in the protos.
    return f"{type(member).__name__.removeprefix('Choice').upper()}_{member.name}"


@cache
def _readers(kind: type[Struct], descriptor: Any) -> list[_Reader]:
    hints = get_type_hints(kind)
    return [
        _reader(hints[name], descriptor.fields_by_name[name]) for name in kind.__struct_fields__
    ]


def _reader(hint: Any, field: Any) -> _Reader:
    name, optional = field.name, type(None) in get_args(hint)
    # The hint is `X`, `X | None` or `tuple[X, ...]`.
    convert = _converter(next(iter(get_args(hint)), hint), field)
    if field.is_repeated:
        return lambda message: tuple(map(convert, getattr(message, name)))
    has_presence = field.has_presence
    if not has_presence and field.enum_type is None and not optional:
        return lambda message: getattr(message, name)

    def read_if_set(message: Message) -> Any:
        if message.HasField(name) if has_presence else getattr(message, name):
            return convert(getattr(message, name))
        if optional:
            return None
        raise FieldError(f"`{name}` is missing")

    return read_if_set


def _converter(kind: Any, field: Any) -> Callable[[Any], Any]:
    if field.message_type is not None:
        return partial(read, kind)
    if field.enum_type is None:
        return int
    members = {field.enum_type.values_by_name[_enum_name(member)].number: member for member in kind}

    def member_for(number: int) -> Any:
        if number not in members:
            raise FieldError(f"`{field.name}` has the unknown value {number}")
        return members[number]

    return member_for
