"""The gateway's way to the engines."""

from brewhouse_gateway.engines.routing import Engines

__all__ = ["Engines"]
