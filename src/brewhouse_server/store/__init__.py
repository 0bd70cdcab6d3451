"""Redis, as one node, under Sentinel or as a Cluster, answering only with what is safe."""

from brewhouse_server.store.commands import Argument, Script, fields
from brewhouse_server.store.store import Store

__all__ = ["Argument", "Script", "Store", "fields"]
