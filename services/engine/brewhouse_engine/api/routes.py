"""Which handler serves which method."""

from brewhouse.internal.v1 import engine_pb2
from brewhouse.runtime.calls import Route, bind
from brewhouse.runtime.link import GATEWAY_LINK
from brewhouse.v1 import game_admin_pb2, game_pb2
from brewhouse_engine.api.admin import Admin
from brewhouse_engine.api.internal import Internal
from brewhouse_engine.api.listing import Listing
from brewhouse_engine.api.playing import Playing
from brewhouse_engine.api.reading import Reading
from brewhouse_engine.api.streaming import Streaming
from brewhouse_engine.engine import Engine


def routes(engine: Engine) -> list[Route]:
    """Gateways reach the public methods through their links; matchmaking calls a few directly."""
    games = Playing(engine), Reading(engine), Listing(engine), Streaming(engine)
    public = [
        *bind(game_pb2.DESCRIPTOR.services_by_name["GameService"], *games),
        *bind(game_admin_pb2.DESCRIPTOR.services_by_name["GameAdminService"], Admin(engine)),
    ]
    internal = bind(engine_pb2.DESCRIPTOR.services_by_name["EngineService"], Internal(engine))
    unary = [route for route in public if not route.method.server_streaming]
    return [engine.links.route(GATEWAY_LINK, public), *unary, *internal]
