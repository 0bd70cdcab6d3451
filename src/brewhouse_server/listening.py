"""Opens a port for TCP connections."""

import socket

from brewhouse_server.settings import Address, ListenError

_BACKLOG = 2048


def listen(address: Address) -> socket.socket:
    """One socket. As for gRPC, `::` takes IPv4 too. A name that has both means its IPv4 address."""
    try:
        family = min(found[0] for found in socket.getaddrinfo(address.host or None, address.port))
        listener = socket.create_server(
            address, family=family, backlog=_BACKLOG, dualstack_ipv6=address.host == "::"
        )
    except OSError:
        raise ListenError(address) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    listener.setblocking(False)
    return listener
