"""Which service answers each public method."""

from collections.abc import Iterable
from functools import partial

from brewhouse.methods import Method, public_methods
from brewhouse_gateway.backends.engines import EngineRouter
from brewhouse_server.rpc.calls import Route
from brewhouse_server.rpc.service_client import ServiceClient

_ENGINE_SERVICES = frozenset({"GameService", "GameAdminService"})


def public_routes(
    own: Iterable[Route], engines: EngineRouter, matchmaking: ServiceClient
) -> list[Route]:
    """One for each method of `brewhouse.v1` and no other, so no internal one can be reached."""
    own_by_path = {route.method.path: route for route in own}

    def forwarded(method: Method) -> Route:
        to_engine = method.descriptor.containing_service.name in _ENGINE_SERVICES
        return Route(method, partial(engines.forward if to_engine else matchmaking.forward, method))

    return [own_by_path.get(method.path) or forwarded(method) for method in public_methods()]
