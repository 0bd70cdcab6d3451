"""The methods that the protos declare."""

import importlib
import pkgutil
from dataclasses import dataclass
from functools import cache
from typing import Any

from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass

import brewhouse.v1
from brewhouse.v1 import access_pb2


@dataclass(frozen=True, slots=True)
class Method:
    path: str
    """As "/package.Service/Method"."""
    descriptor: Any
    request_type: type[Message]
    response_type: type[Message]
    access: access_pb2.Access.ValueType
    open_to_apps: bool
    client_streaming: bool
    server_streaming: bool


def methods_of(service: Any) -> list[Method]:
    """The methods of a service's descriptor."""
    return [
        Method(
            path=f"/{service.full_name}/{method.name}",
            descriptor=method,
            request_type=GetMessageClass(method.input_type),
            response_type=GetMessageClass(method.output_type),
            access=method.GetOptions().Extensions[access_pb2.access],
            open_to_apps=method.GetOptions().Extensions[access_pb2.open_to_apps],
            client_streaming=method.client_streaming,
            server_streaming=method.server_streaming,
        )
        for method in service.methods
    ]


@cache
def public_methods() -> tuple[Method, ...]:
    """Every method of the package `brewhouse.v1`."""
    files = [
        importlib.import_module(f"brewhouse.v1.{module.name}").DESCRIPTOR
        for module in pkgutil.iter_modules(brewhouse.v1.__path__)
        if module.name.endswith("_pb2")
    ]
    return tuple(method for file in files for method in _methods_in(file))


def method_for(request: Message) -> Method:
    """Each method has a request message of its own."""
    kind: Any = type(request)
    return _method_taking(kind)


@cache
def _method_taking(request_type: Any) -> Method:
    candidates = _methods_in(request_type.DESCRIPTOR.file)
    for method in candidates or public_methods():
        if method.request_type is request_type:
            return method
    raise LookupError(f"No method takes {request_type.__name__}.")


def _methods_in(file: Any) -> list[Method]:
    return [method for service in file.services_by_name.values() for method in methods_of(service)]
