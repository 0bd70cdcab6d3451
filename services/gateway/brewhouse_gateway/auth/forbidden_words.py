"""Refuses any request whose name or handle holds a word that the operator has forbidden."""

from collections.abc import Iterable
from typing import cast

from brewhouse.names import folded
from brewhouse_gateway.auth.admitted_call import AdmittedCall
from brewhouse_gateway.reasons import AccountReason
from brewhouse_server.rpc.calls import Call, Route
from brewhouse_server.rpc.requests import parse_request

_NAME_FIELDS = frozenset({"display_name", "handle", "name"})


class ForbiddenWords:
    def __init__(self, words: Iterable[str]) -> None:
        self._words = list(filter(None, map(folded, words)))

    def guard(self, route: Route) -> Route:
        method, handler = route
        fields = _NAME_FIELDS.intersection(method.request_type.DESCRIPTOR.fields_by_name)

        async def guarded(call: Call) -> None:
            request = parse_request(method.request_type, await cast("AdmittedCall", call).peek())
            for name in (folded(getattr(request, field)) for field in fields):
                if any(word in name for word in self._words):
                    raise AccountReason.NAME_INVALID.error("This server does not allow that name.")
            await handler(call)

        only_looks = method.descriptor.name == "FindPlayer"
        return Route(method, guarded) if self._words and fields and not only_looks else route
