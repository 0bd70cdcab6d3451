"""Keeps webhooks and pushes from being aimed at the operator's own network."""

import socket
from collections.abc import Iterable
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address
from typing import Any

from yarl import URL

from brewhouse_gateway.reasons import WebhookReason

_LONGEST_URL = 2000
_GLOBAL_UNICAST = IPv6Network("2000::/3")
_NAT64 = IPv6Network("64:ff9b::/96")


class ForbiddenAddressError(OSError):
    """An OSError, so that aiohttp goes on to a name's other addresses."""


class Destinations:
    """Public HTTPS addresses, and whatever else the operator allows."""

    def __init__(
        self, allow_http: bool = False, networks: Iterable[IPv4Network | IPv6Network] = ()
    ) -> None:
        self._schemes = ("https", "http") if allow_http else ("https",)
        self._networks = tuple(networks)

    def check_url(self, text: str) -> None:
        """Refuses what can be seen to be wrong without asking DNS, whose answer can change."""
        if problem := self.problem_with(text):
            raise WebhookReason.WEBHOOK_URL_REFUSED.error(problem)

    def problem_with(self, text: str) -> str | None:
        if len(text) > _LONGEST_URL:
            return f"The URL can have at most {_LONGEST_URL} characters."
        try:
            url = URL(text)
            host = url.raw_host
            if not host or not url.port or " " in text or not text.isprintable():
                raise ValueError
            host.encode("idna")
        except ValueError:
            return "That is not a URL, such as https://example.com/hooks."
        if url.scheme not in self._schemes:
            return f"The URL must begin with {' or '.join(self._schemes)}://."
        if url.user is not None or url.password is not None:
            return "The URL can't hold a user or a password."
        try:
            allowed = self.allows(host)
        except ValueError:
            return None
        return None if allowed else "The URL must name a public address."

    def allows(self, host: str) -> bool:
        """Whether an IP address may be connected to."""
        address = _carried_by(ip_address(host))
        return _is_public(address) or any(address in network for network in self._networks)

    def open_socket(self, address_info: tuple[Any, ...]) -> socket.socket:
        """aiohttp's socket factory: it sees the very address that is about to be connected to."""
        family, kind, protocol, _, address = address_info
        if not self.allows(address[0]):
            raise ForbiddenAddressError("not a public address")
        return socket.socket(family, kind, protocol)


def _carried_by(address: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    """The IPv4 address that an IPv6 one stands for, if it stands for one."""
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address


def _is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address) and address not in _GLOBAL_UNICAST:
        return False
    return address.is_global and not address.is_multicast
