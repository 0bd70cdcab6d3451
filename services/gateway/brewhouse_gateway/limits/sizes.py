"""How large and how deep a request may be."""

from brewhouse.methods import Method
from brewhouse_gateway.reasons import AdmissionReason

DEEPEST_JSON = 32
LARGEST_HEAD = 16 << 10
"""Of an HTTP request: its address and headers."""
MOST_HEADERS = 100
LARGEST_REQUEST = 1536 << 10
"""Room for a roster of 1 MiB, in base64."""

_LARGEST_USUAL_REQUEST = 64 << 10
_UPLOADS = frozenset({"/brewhouse.v1.TournamentService/ImportRoster"})


def largest_request(method: Method) -> int:
    return LARGEST_REQUEST if method.path in _UPLOADS else _LARGEST_USUAL_REQUEST


def check_size(method: Method, size: int) -> None:
    if size > (largest := largest_request(method)):
        raise AdmissionReason.REQUEST_TOO_LARGE.error(
            f"A {method.descriptor.name} request can have at most {largest >> 10} KiB."
        )
