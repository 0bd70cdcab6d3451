"""Ends a stream when the credential that opened it stops being good."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from brewhouse_gateway import keys
from brewhouse_gateway.auth.access import check_access
from brewhouse_gateway.auth.admitted_call import AdmittedCall
from brewhouse_gateway.auth.credentials import Credentials
from brewhouse_gateway.reasons import AdmissionReason
from brewhouse_server.clock import Clock
from brewhouse_server.reasons import ApiError, Code
from brewhouse_server.store import Store
from brewhouse_server.store.signals import Wakeup
from brewhouse_server.tasks import note_step

NEWER_AUTHORIZATION = ":newer-authorization"
"""Where a transport that can take a fresh token for an open stream puts it, among the headers."""

_SWEEP_SECONDS = 60
_BATCH = 100


class StreamRevoker:
    """A signal says whose streams to check, so the messages on a stream cost nothing."""

    def __init__(self, store: Store, clock: Clock, credentials: Credentials) -> None:
        self._store = store
        self._clock = clock
        self._credentials = credentials
        self._streams: dict[str, set[AdmittedCall]] = {}
        self._expiries: dict[AdmittedCall, asyncio.TimerHandle | asyncio.Task[None]] = {}
        self._to_recheck: set[str] = set()
        self._wakeup = Wakeup()

    @asynccontextmanager
    async def watching(self, call: AdmittedCall) -> AsyncIterator[None]:
        holder = call.credential.holder
        self._streams.setdefault(holder, set()).add(call)
        self._time_expiry(call)
        try:
            # A signal may have come between the call's admission and now.
            await self._check(call)
            yield
        finally:
            if expiry := self._expiries.pop(call, None):
                expiry.cancel()
            self._streams[holder].remove(call)
            if not self._streams[holder]:
                del self._streams[holder]

    async def run(self) -> None:
        loop = asyncio.get_running_loop()
        sweep_time = loop.time()
        with self._store.signals.subscribe(keys.CREDENTIALS_CHANGED, self._recheck):
            while True:
                note_step()
                await self._wakeup.wait(sweep_time - loop.time())
                # A replica can die between a revocation and its signal.
                if loop.time() >= sweep_time:
                    sweep_time = loop.time() + _SWEEP_SECONDS
                    self._recheck(None)
                holders, self._to_recheck = self._to_recheck, set()
                calls = [call for holder in holders for call in self._streams.get(holder, ())]
                for start in range(0, len(calls), _BATCH):
                    await asyncio.gather(*map(self._check, calls[start : start + _BATCH]))

    def _time_expiry(self, call: AdmittedCall) -> None:
        def expire() -> None:
            self._expiries[call] = asyncio.create_task(self._renew_or_end(call))

        if (expire_time_ms := call.credential.expire_time_ms) is not None:
            seconds = (expire_time_ms - self._clock()) / 1000
            self._expiries[call] = asyncio.get_running_loop().call_later(seconds, expire)

    async def _renew_or_end(self, call: AdmittedCall) -> None:
        old = call.credential
        with suppress(ApiError):
            new = await self._credentials.check(call.headers.get(NEWER_AUTHORIZATION, ""))
            check_access(call.method, new)
            if (new.caller, new.device_id) == (old.caller, old.device_id) and (
                new.authorization != old.authorization
            ):
                call.credential = new
                self._time_expiry(call)
                return
        call.interrupt(
            AdmissionReason.TOKEN_EXPIRED.error("The stream's access token has expired.")
        )

    def _recheck(self, holder: bytes | None) -> None:
        self._to_recheck.update(self._streams if holder is None else [holder.decode()])
        self._wakeup.ring()

    async def _check(self, call: AdmittedCall) -> None:
        try:
            credential = await self._credentials.check(call.credential.authorization)
            check_access(call.method, credential)
            if credential.caller != call.credential.caller:
                raise AdmissionReason.TOKEN_EXPIRED.error("The stream's player has a new role.")
        except ApiError as error:
            if error.code not in (Code.UNAUTHENTICATED, Code.PERMISSION_DENIED):
                raise
            call.interrupt(error)
