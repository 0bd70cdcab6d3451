"""`EntryContent` with its action and its events left as bytes.

The two messages have one encoding. Games repeat the same few thousand actions and events, so
looking each up by its bytes is several times quicker than walking a nested message.
"""

from typing import Any, TypeAlias

from google.protobuf import descriptor_pool, message_factory
from google.protobuf.descriptor_pb2 import FieldDescriptorProto, FileDescriptorProto

from brewhouse.v1 import log_pb2

FlatEntry: TypeAlias = Any


def _derive() -> Any:
    source = FileDescriptorProto.FromString(log_pb2.DESCRIPTOR.serialized_pb)
    message = next(each for each in source.message_type if each.name == "EntryContent")
    for field in message.field:
        if field.name in ("action", "events"):
            field.type = FieldDescriptorProto.TYPE_BYTES
            field.ClearField("type_name")
    derived = FileDescriptorProto(
        name="brewhouse/record/flat.proto",
        package="brewhouse.record",
        syntax=source.syntax,
        dependency=[source.name],
        message_type=[message],
    )
    file = descriptor_pool.Default().AddSerializedFile(derived.SerializeToString())
    return message_factory.GetMessageClass(file.message_types_by_name[message.name])


FlatContent = _derive()
