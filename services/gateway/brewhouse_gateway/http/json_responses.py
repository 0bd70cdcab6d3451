"""Turns a response's bytes into JSON.

It uses protobuf-py, which Connect brings, since that writes JSON in native code and Google's
library does it in Python.
"""

from functools import cache, lru_cache
from typing import Any

from google.protobuf.descriptor_pb2 import DescriptorProto, FileDescriptorProto, FileDescriptorSet
from google.protobuf.message import Message
from google.rpc import error_details_pb2
from protobuf import Registry, wkt

from brewhouse.methods import public_methods

_LARGEST_SHARED = 64 << 10


def to_json(kind: type[Message], data: bytes) -> bytes:
    return (_shared if len(data) <= _LARGEST_SHARED else _encode)(kind.DESCRIPTOR.full_name, data)


def parse(type_name: str, data: bytes) -> Any:
    """A response or an error's detail, as a message of protobuf-py."""
    description: Any = _registry().message(type_name)
    return description.type.from_binary(data)


def _encode(type_name: str, data: bytes) -> bytes:
    text: str = parse(type_name, data).to_json()
    return text.encode()


# The spectators of a game all get the same bytes, one after another.
_shared = lru_cache(maxsize=64)(_encode)


@cache
def _registry() -> Registry:
    files: dict[str, FileDescriptorProto] = {}

    def add(file: Any) -> None:
        if file.name not in files:
            for dependency in file.dependencies:
                add(dependency)
            files[file.name] = FileDescriptorProto.FromString(file.serialized_pb)
            for message in files[file.name].message_type:
                _name_fields(message, file.message_types_by_name[message.name])

    add(error_details_pb2.DESCRIPTOR)
    for method in public_methods():
        add(method.response_type.DESCRIPTOR.file)
    serialized = FileDescriptorSet(file=files.values()).SerializeToString()
    return wkt.FileDescriptorSet.from_binary(serialized).to_registry()


def _name_fields(message: DescriptorProto, descriptor: Any) -> None:
    """Generated code leaves the JSON names out of its descriptors, and protobuf-py needs them."""
    for field in message.field:
        field.json_name = descriptor.fields_by_name[field.name].json_name
    for nested in message.nested_type:
        _name_fields(nested, descriptor.nested_types_by_name[nested.name])
