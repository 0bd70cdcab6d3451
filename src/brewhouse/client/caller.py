"""Makes calls succeed on a bad network: refreshes tokens, backs off, and tries again."""

import asyncio
import random
import time
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, nullcontext
from typing import TypeVar

from grpc import StatusCode

from brewhouse.client.credentials import Credential, CredentialFile, locked
from brewhouse.client.errors import CallError
from brewhouse.client.transport import Transport
from brewhouse.v1.player_pb2 import RefreshTokenRequest, RefreshTokenResponse

T = TypeVar("T")

_REFRESH_PATH = "/brewhouse.v1.PlayerService/RefreshToken"
# These say who is calling by themselves, and an old token would only get them refused.
_SIGN_IN_PATHS = {
    f"/brewhouse.v1.PlayerService/{method}"
    for method in (
        "RefreshToken",
        "CreateGuest",
        "CreateNonce",
        "SignIn",
        "SignInWithCode",
        "SignInWithEntryCode",
    )
}
_FIRST_DELAY_SECONDS = 0.05
_LONGEST_DELAY_SECONDS = 2.0


def _is_passing(error: CallError) -> bool:
    """Whether the same call may succeed if it is simply made again later."""
    if error.code is StatusCode.RESOURCE_EXHAUSTED:
        return error.retry_after_seconds is not None
    return error.code in {StatusCode.UNAVAILABLE, StatusCode.DEADLINE_EXCEEDED}


class Caller:
    def __init__(
        self,
        transport: Transport,
        credential: Credential | None,
        file: CredentialFile | None,
        retry_seconds: float,
    ) -> None:
        self.transport = transport
        self.credential = credential
        self.retry_seconds = retry_seconds
        self._file = file
        self._refreshing = asyncio.Lock()

    def adopt(self, credential: Credential) -> None:
        if self._file:
            self._file.save(credential)
        self.credential = credential

    async def unary(self, path: str, request: bytes) -> bytes:
        signed = path not in _SIGN_IN_PATHS
        retries = _Retries(self)
        while True:
            credential = self.credential if signed else None
            try:
                return await self.transport.unary(path, request, _token(credential))
            except CallError as error:
                await retries.after(error, credential)

    async def resuming(
        self, open_stream: Callable[[str], AsyncGenerator[T, None]]
    ) -> AsyncGenerator[T, None]:
        """The messages of `open_stream(token)`, which is called again whenever it breaks."""
        retries = _Retries(self)
        while True:
            credential = self.credential
            try:
                async with aclosing(open_stream(_token(credential))) as messages:
                    async for message in messages:
                        retries.start_over()
                        yield message
                return
            except CallError as error:
                await retries.after(error, credential)

    async def refresh(self, refused: Credential) -> None:
        """Replaces a credential that the server refused, unless somebody else just has."""
        async with self._refreshing, locked(self._file) if self._file else nullcontext():
            if self.credential != refused:
                return
            # Another process may have spent our refresh token, and left its successor.
            saved = self._file.latest(refused) if self._file else None
            request = RefreshTokenRequest(refresh_token=(saved or refused).refresh_token)
            reply = RefreshTokenResponse.FromString(
                await self.unary(_REFRESH_PATH, request.SerializeToString())
            )
            self.credential = Credential(reply.access_token, reply.refresh_token, reply.player.id)
            if self._file and saved:
                self._file.update(self.credential)


class _Retries:
    """What one call has already tried since it last made progress."""

    def __init__(self, caller: Caller) -> None:
        self._caller = caller
        self.start_over()

    def start_over(self) -> None:
        self._give_up_at: float | None = None
        self._delay = _FIRST_DELAY_SECONDS
        self._just_refreshed = False

    async def after(self, error: CallError, used: Credential | None) -> None:
        """Returns when the call is worth making again, and raises `error` if it never will be."""
        if error.code is StatusCode.UNAUTHENTICATED and used and used.refresh_token:
            if self._just_refreshed:
                # A phone that sleeps between the refresh and the call outlives the new token too.
                if error.reason != "TOKEN_EXPIRED":
                    raise error
                await self._back_off(error)
            await self._caller.refresh(used)
            self._just_refreshed = True
        elif _is_passing(error):
            self._just_refreshed = False
            await self._back_off(error)
        else:
            raise error

    async def _back_off(self, error: CallError) -> None:
        now = time.monotonic()
        if self._give_up_at is None:
            self._give_up_at = now + self._caller.retry_seconds
        # Jitter keeps the clients of a restarted gateway from all coming back at once.
        wait = (error.retry_after_seconds or 0) + self._delay * random.uniform(0.5, 1)
        if now + wait > self._give_up_at:
            raise error
        self._delay = min(self._delay * 2, _LONGEST_DELAY_SECONDS)
        await asyncio.sleep(wait)


def _token(credential: Credential | None) -> str:
    return credential.access_token if credential else ""
