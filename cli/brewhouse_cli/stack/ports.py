"""Finds free ports, and says clearly when a chosen one is not."""

import errno
import socket

from brewhouse.errors import BrewhouseError

LOOPBACK = "127.0.0.1"


def free_port() -> int:
    """A loopback port that the system will give to nobody else for about a minute.

    Closing our end of a connection first leaves the port in TIME_WAIT. A server may still ask for
    it by number, but it is not handed out at random while a slow child starts.
    """
    with socket.create_server((LOOPBACK, 0)) as listener:
        port: int = listener.getsockname()[1]
        with socket.create_connection((LOOPBACK, port)):
            listener.accept()[0].close()
    return port


def require_free(host: str, port: int, flag: str) -> None:
    """Raises unless a server could listen there. `flag` is how the user would choose another."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        with socket.socket(family) as probe:
            probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            probe.bind((host, port))
    except (OSError, TypeError) as error:  # TypeError: a name that can't be encoded
        match getattr(error, "errno", None):
            case errno.EADDRINUSE:
                advice = f"Port {port} is in use; stop what uses it, or choose another with {flag}."
            case errno.EACCES:
                advice = f"Port {port} needs privileges; choose one above 1023 with {flag}."
            case _:
                advice = f"{host!r} is not an address of this machine; correct --host."
        raise BrewhouseError(advice) from error


def join_address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
