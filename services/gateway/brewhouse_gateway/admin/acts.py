"""The list of what admins do."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from google.protobuf import text_format
from google.protobuf.message import Message

from brewhouse.methods import method_for
from brewhouse.v1.admin_pb2 import AdminAct, InviteMemberRequest
from brewhouse_gateway import keys
from brewhouse_server.clock import Clock
from brewhouse_server.reasons import ApiError
from brewhouse_server.rpc.pages import page_number, page_token
from brewhouse_server.store import Script, Store

_WRITE = Script.beside(__file__, "write_act.lua")
_LONGEST_REQUEST = 2_000
_PAGE_SIZE = 100
_LIST = "admin acts"


class AdminActs:
    def __init__(self, store: Store, clock: Clock) -> None:
        self._store = store
        self._clock = clock

    @asynccontextmanager
    async def recording(self, admin_id: str, request: Message) -> AsyncIterator[None]:
        """The act is written before it is done, so that none can take effect unrecorded."""
        text = text_format.MessageToString(_nameless(request), as_utf8=True, as_one_line=True)
        act = AdminAct(
            time_ms=self._clock(),
            admin_id=admin_id,
            method=method_for(request).path.rpartition(".")[2].replace("/", "."),
            request=text[:_LONGEST_REQUEST],
        )
        number = await self._store.run(_WRITE, [keys.ADMIN_ACTS], [act.SerializeToString()])
        try:
            yield
            act.outcome = "OK"
        except ApiError as error:
            act.outcome = error.reason
            raise
        finally:
            # An act whose outcome can't be written has still happened, and says so by having none.
            with suppress(ApiError):
                await self._store.run(_WRITE, [keys.ADMIN_ACTS], [act.SerializeToString(), number])

    async def page(self, token: str) -> tuple[list[AdminAct], str]:
        """Newest first, and the next page's token."""
        last = page_number(_LIST, token) or await self._store.call("LLEN", keys.ADMIN_ACTS)
        skipped = max(last - _PAGE_SIZE, 0)
        stored = await self._store.call("LRANGE", keys.ADMIN_ACTS, skipped, max(last - 1, 0))
        acts = [AdminAct.FromString(each) for each in stored]
        for number, act in enumerate(acts, start=skipped + 1):
            act.number = number
        return acts[::-1], page_token(_LIST, skipped) if skipped else ""


def _nameless(request: Message) -> Message:
    """The list is kept for good, and a member's name must go when their account does."""
    if isinstance(request, InviteMemberRequest):
        return InviteMemberRequest(app_id=request.app_id, request_id=request.request_id)
    return request
