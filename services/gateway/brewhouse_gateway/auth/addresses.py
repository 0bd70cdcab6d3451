"""Whom an address limit counts a call against."""

from collections.abc import Iterable
from functools import lru_cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network

Networks = tuple[IPv4Network | IPv6Network, ...]

# One subscriber gets a whole /64, so counting single IPv6 addresses would limit nobody.
_IPV6_SUBSCRIBER_BITS = 64


def parse_networks(networks: Iterable[str]) -> Networks:
    try:
        return tuple(ip_network(network, strict=False) for network in networks)
    except ValueError:
        raise ValueError("each must be an IP address, or a network like 10.0.0.0/8") from None


@lru_cache(maxsize=1024)
def client_address(peer: str, forwarded_for: str, proxies: Networks) -> str:
    """The nearest address that is not a trusted proxy's.

    Each proxy appends its own peer to `X-Forwarded-For`, so what lies further left than that
    address is only the client's own claim.
    """
    address = _parse(peer)
    if address is None:
        return "unknown"
    for hop in reversed(forwarded_for.split(",")):
        if not any(address in network for network in proxies) or not (earlier := _parse(hop)):
            break
        address = earlier
    if isinstance(address, IPv6Address):
        return str(IPv6Network((int(address), _IPV6_SUBSCRIBER_BITS), strict=False))
    return str(address)


def _parse(text: str) -> IPv4Address | IPv6Address | None:
    host = text.strip()
    # Some proxies add the port: "192.0.2.1:4000" or "[2001:db8::1]:4000".
    if host.startswith("["):
        host = host[1:].partition("]")[0]
    elif host.count(":") == 1:
        host = host.partition(":")[0]
    try:
        address = ip_address(host)
    except ValueError:
        return None
    return (isinstance(address, IPv6Address) and address.ipv4_mapped) or address
