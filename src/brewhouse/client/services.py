"""Gives the client an attribute for each public service. services.pyi holds their types."""

from types import SimpleNamespace

from brewhouse.client.caller import Caller
from brewhouse.client.descriptors import methods_by_service
from brewhouse.client.methods import Stream, Unary
from brewhouse.methods import Method


class Services:
    def __init__(self, caller: Caller) -> None:
        for service, methods in methods_by_service().items():
            bound = {name: _bind(caller, method) for name, method in methods.items()}
            setattr(self, service, SimpleNamespace(**bound))


def _bind(caller: Caller, method: Method) -> object:
    kind = Stream if method.server_streaming else Unary
    return kind(caller, method.path, method.request_type, method.response_type)
