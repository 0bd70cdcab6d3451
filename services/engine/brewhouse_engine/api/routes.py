"""Which handler serves which method."""

from brewhouse.internal.v1 import engine_pb2
from brewhouse.v1 import game_admin_pb2, game_pb2
from brewhouse_engine.admin.handlers import AdminHandlers
from brewhouse_engine.admin.rulings import RulingHandlers
from brewhouse_engine.play.handlers import PlayHandlers
from brewhouse_engine.reading.handlers import ReadingHandlers
from brewhouse_engine.reading.lists import ListHandlers
from brewhouse_engine.streams.handlers import StreamHandlers
from brewhouse_engine.wiring import Engine
from brewhouse_server.link import GATEWAY_LINK
from brewhouse_server.rpc.calls import Route, bind


def routes(engine: Engine) -> list[Route]:
    """Gateways reach the public methods through their links; matchmaking calls a few directly."""
    games = (
        PlayHandlers(engine),
        ReadingHandlers(engine),
        ListHandlers(engine),
        StreamHandlers(engine),
    )
    public = [
        *bind(game_pb2.DESCRIPTOR.services_by_name["GameService"], *games),
        *bind(
            game_admin_pb2.DESCRIPTOR.services_by_name["GameAdminService"], AdminHandlers(engine)
        ),
    ]
    internal = bind(engine_pb2.DESCRIPTOR.services_by_name["EngineService"], RulingHandlers(engine))
    unary = [route for route in public if not route.method.server_streaming]
    return [engine.links.route(GATEWAY_LINK, public), *unary, *internal]
