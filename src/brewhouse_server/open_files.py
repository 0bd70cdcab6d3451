"""How many files a service may hold open, and how many of them its callers may take."""

import resource
import sys
from contextlib import suppress

# macOS reports no hard limit, yet refuses a soft one above this.
_MOST_FILES = 10_240 if sys.platform == "darwin" else 1 << 20
_MOST_RESERVED = 1024
_PUBLIC_PORTS = 2


def raise_limit() -> None:
    """The usual soft limit of 1,024 is there for `select`, which no service needs."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _MOST_FILES if hard == resource.RLIM_INFINITY else min(hard, _MOST_FILES)
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))


def connections_per_port() -> int:
    """Leaves enough for Redis, the other services, webhooks and probes when both ports are full."""
    files = min(resource.getrlimit(resource.RLIMIT_NOFILE)[0], _MOST_FILES)
    return (files - min(files // 4, _MOST_RESERVED)) // _PUBLIC_PORTS
