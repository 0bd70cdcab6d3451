"""One gRPC stream between two processes that carries many calls, in batches."""

from brewhouse.internal.v1 import link_pb2
from brewhouse.methods import methods_of

GATEWAY_LINK, PEER_LINK = methods_of(link_pb2.DESCRIPTOR.services_by_name["LinkService"])
