"""Addresses are only judged here. The tests that could connect have their own receiver."""

import asyncio
import socket
from ipaddress import ip_network

import pytest
from aiohttp.abc import AbstractResolver

from brewhouse.v1.webhook_pb2 import Delivery
from brewhouse_gateway.webhooks.destinations import Destinations
from brewhouse_gateway.webhooks.sender import Sender
from brewhouse_gateway.webhooks.webhooks import LeasedDelivery
from tests.gateway.receivers import notice_for

NOT_PUBLIC = """
    127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.1.1 100.64.0.1 224.0.0.1 240.0.0.1
    ::1 :: fe80::1 fc00::1 fec0::1 ff0e::1 ::ffff:127.0.0.1 ::127.0.0.1 64:ff9b::10.1.2.3
    2002:0a01:0203:: 2001:db8::1
""".split()  # noqa: SIM905


@pytest.mark.parametrize("address", NOT_PUBLIC)
def test_an_address_that_is_not_public_is_not_allowed(address):
    assert not Destinations().allows(address)


@pytest.mark.parametrize("address", ["23.1.2.3", "::ffff:23.1.2.3", "2a00::1", "64:ff9b::23.1.2.3"])
def test_a_public_address_is_allowed(address):
    assert Destinations().allows(address)


def test_the_operator_can_allow_one_network():
    destinations = Destinations(networks=[ip_network("10.1.0.0/16")])
    assert destinations.allows("10.1.2.3")
    assert not destinations.allows("10.2.2.3")


@pytest.mark.parametrize(
    ("url", "problem"),
    [
        ("http://hooks.test/", "must begin with https://"),
        ("https://user:word@hooks.test/", "user or a password"),
        ("https://127.0.0.1/", "public address"),
        ("https://[::1]/", "public address"),
        ("https://hooks.test/" + "a" * 2000, "at most 2000"),
        *((url, "not a URL") for url in ["", "hooks", "https://", "https://[", "https://a..b/"]),
        *((f"https://hooks.test{end}", "not a URL") for end in [":0", ":99999", "/\r\n", "/a b"]),
    ],
)
def test_a_wrong_url_is_refused_with_its_reason(url, problem):
    assert problem in Destinations().problem_with(url)


def test_an_ordinary_url_has_no_problem():
    assert Destinations().problem_with("https://hooks.test:8443/brew?app=1") is None


class LoopbackResolver(AbstractResolver):
    async def resolve(self, host, port=0, family=socket.AF_INET):
        found = {"hostname": host, "host": "127.0.0.1", "port": port}
        return [found | {"family": socket.AF_INET, "proto": 0, "flags": socket.AI_NUMERICHOST}]

    async def close(self):
        pass


@pytest.mark.parametrize("networks", [[], [ip_network("127.0.0.1")]])
async def test_a_name_is_judged_by_the_address_that_it_has_at_connection(receiver, clock, networks):
    url = f"http://hooks.test:{receiver.port}/"
    destinations = Destinations(allow_http=True, networks=networks)
    assert destinations.problem_with(url) is None
    async with Sender(destinations, clock, LoopbackResolver()) as sender:
        outcome = await sender.send(
            LeasedDelivery(url, ("whsec_c2VjcmV0",), Delivery(notice=notice_for("ada")), 0)
        )
    assert len(receiver.requests) == len(networks)
    assert outcome.problem == ("" if networks else "The receiver's name has no public address.")


async def test_a_delivery_does_not_queue_behind_other_lookups(receiver, clock, monkeypatch):
    async def every_thread_is_stuck(*_, **__):
        await asyncio.Event().wait()

    monkeypatch.setattr(asyncio.get_running_loop(), "getaddrinfo", every_thread_is_stuck)
    url = f"http://localhost:{receiver.port}/"
    async with Sender(Destinations(True, [ip_network("127.0.0.1")]), clock) as sender:
        outcome = await sender.send(
            LeasedDelivery(url, ("whsec_c2VjcmV0",), Delivery(notice=notice_for("ada")), 0)
        )
    assert (outcome.status, outcome.problem) == (204, "")
