"""How every command reaches a server: the --server option, and the saved sign-in."""

import asyncio
import hashlib
import os
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Annotated, TypeVar
from urllib.parse import quote, unquote, urlsplit

import typer
from grpc import StatusCode

from brewhouse.client import CallError, Client, Credential, CredentialFile
from brewhouse.client.client import server_url
from brewhouse.client.credentials import locked
from brewhouse.errors import BrewhouseError

T = TypeVar("T")

DEFAULT_SERVER = "http://127.0.0.1:8080"
SERVER_OPTION = typer.Option(
    "--server", envvar="BREWHOUSE_SERVER", metavar="URL", help="The gateway's HTTP address."
)
ServerOption = Annotated[str, SERVER_OPTION]

_REACH_SECONDS = 5
_RETRY_SECONDS = 20


def home() -> Path:
    """The folder for what the command line keeps: sign-ins, keys and receipts."""
    if chosen := os.environ.get("BREWHOUSE_HOME"):
        return Path(chosen)
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "brewhouse"


def credential_file(server: str, profile: str = "") -> CredentialFile:
    """Each server has a file of its own, so no token is ever sent to another."""
    name = quote(server_url(server), safe="")
    if profile:
        name += "." + hashlib.sha256(os.fsencode(profile)).hexdigest()[:16]
    return CredentialFile(home() / "credentials" / f"{name}.json")


def games_folder() -> Path:
    return home() / "games"


def key_file(server: str) -> Path:
    return home() / "keys" / f"{quote(server_url(server), safe='')}.json"


def key_files() -> dict[str, Path]:
    """By server."""
    return {unquote(file.stem): file for file in sorted((home() / "keys").glob("*.json"))}


@asynccontextmanager
async def connect(
    server: str,
    *,
    signed_in: bool = False,
    fresh: bool = False,
    profile: str = "",
    retry_seconds: float = _RETRY_SECONDS,
) -> AsyncIterator[Client]:
    """A client with the saved sign-in, which `signed_in` insists on and `fresh` ignores.

    A `profile` is a further sign-in, which lets two people play from one account on a machine.
    """
    url = server_url(server)
    file = credential_file(url, profile)
    token = None if fresh or profile else _token_from_environment()
    credential = token or (None if fresh else file.load())
    login = f"`brewhouse login --server {url}`"
    if signed_in and not credential:
        raise BrewhouseError(f"You aren't signed in to {url}. Run {login}.")
    await _reach(url)
    async with Client(
        url,
        credential=credential,
        credential_file=file,
        retry_seconds=retry_seconds,
        proof_folder=games_folder(),
        key_file=key_file(url),
    ) as client:
        try:
            yield client
        except UnicodeEncodeError as error:
            raise not_text(error) from error
        except CallError as error:
            if error.code is not StatusCode.UNAUTHENTICATED or fresh or token:
                raise
            raise BrewhouseError(f"{error} To sign in, run {login}.") from error


def run(server: str, work: Callable[[Client], Awaitable[T]], *, signed_in: bool = False) -> T:
    """What `work` gives when it is run with a connected client."""

    async def connected() -> T:
        async with connect(server, signed_in=signed_in) as client:
            return await work(client)

    return asyncio.run(connected())


async def resume(client: Client, file: CredentialFile, choices: Iterable[Credential]) -> bool:
    """Signs in with the first of these that the server knows, and makes it the one in use.

    The others stay in the file: they may be for another server that has had this address.
    """
    for credential in choices:
        try:
            async with locked(file):
                token = (file.latest(credential) or credential).refresh_token
                client.adopt(await client.player.refresh_token(refresh_token=token))
        except CallError as error:
            if error.code is not StatusCode.UNAUTHENTICATED:
                raise
        else:
            return True
    return False


def not_text(error: UnicodeEncodeError) -> BrewhouseError:
    """For an argument whose bytes are not UTF-8, which no request can carry."""
    return BrewhouseError(f"{error.object!r} can't be written in {error.encoding.upper()}.")


def _token_from_environment() -> Credential | None:
    token = os.environ.get("BREWHOUSE_TOKEN", "").strip()
    if not (token.isascii() and token.isprintable()):
        raise BrewhouseError("BREWHOUSE_TOKEN has characters that no token has.")
    return Credential(token) if token else None


async def _reach(url: str) -> None:
    """Fails at once for a wrong address, which the client would patiently keep trying."""
    address = urlsplit(url)
    port = address.port or (443 if address.scheme == "https" else 80)
    try:
        async with asyncio.timeout(_REACH_SECONDS):
            _, writer = await asyncio.open_connection(address.hostname, port)
    except (OSError, UnicodeError) as error:
        raise BrewhouseError(
            f"Nothing answers at {url}. Start a server with `brewhouse up`, or name one with "
            "--server."
        ) from error
    writer.close()
