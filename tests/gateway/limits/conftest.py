import pytest


@pytest.fixture
def limited(extra_gateway):
    """`await limited(setting=value)` gives a wire to a gateway that enforces its limits."""

    async def start(**limits):
        return (await extra_gateway(rate_limits=True, trusted_proxies=["127.0.0.1"], **limits)).wire

    return start
