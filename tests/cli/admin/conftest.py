from tests.gateway.conftest import brewhouse, cast, wire  # noqa: F401
