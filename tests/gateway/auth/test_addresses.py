import pytest

from brewhouse_gateway.auth.addresses import client_address, parse_networks

PROXIES = parse_networks(["10.0.0.0/8", "fd00::1"])


@pytest.mark.parametrize(
    ("peer", "forwarded_for", "client"),
    [
        ("192.0.2.1", "198.51.100.9", "192.0.2.1"),
        ("10.0.0.1", "", "10.0.0.1"),
        ("10.0.0.1", "192.0.2.1", "192.0.2.1"),
        ("10.0.0.1", "198.51.100.9, 192.0.2.1, 10.0.0.2", "192.0.2.1"),
        ("10.0.0.1", "10.0.0.3, 192.0.2.1", "192.0.2.1"),
        ("10.0.0.1", "192.0.2.1, nonsense", "10.0.0.1"),
        ("::ffff:10.0.0.1", "192.0.2.1:4000", "192.0.2.1"),
        ("fd00::1", "[2001:db8::7]:4000", "2001:db8::/64"),
        ("2001:db8::8", "", "2001:db8::/64"),
        ("", "192.0.2.1", "unknown"),
    ],
)
def test_only_a_trusted_proxy_is_believed(peer, forwarded_for, client):
    assert client_address(peer, forwarded_for, PROXIES) == client
