"""The public methods, under the names that the client gives them."""

import functools
import re

from brewhouse.methods import Method, public_methods


@functools.cache
def methods_by_service() -> dict[str, dict[str, Method]]:
    """Those that take one request. That leaves out Play, which a `GameSession` speaks."""
    services: dict[str, dict[str, Method]] = {}
    for method in public_methods():
        if not method.client_streaming:
            service, name = method.path.rpartition(".")[2].split("/")
            methods = services.setdefault(_python_name(service.removesuffix("Service")), {})
            methods[_python_name(name)] = method
    return services


def _python_name(name: str) -> str:
    return re.sub("(?<=[a-z0-9])(?=[A-Z])", "_", name).lower()
