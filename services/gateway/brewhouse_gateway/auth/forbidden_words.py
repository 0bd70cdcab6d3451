"""Refuses any request whose name or handle holds a word that the operator has forbidden."""

from collections.abc import Iterable
from typing import cast

from brewhouse.lookalikes import unmasked
from brewhouse.names import MAX_NAME_LENGTH, folded
from brewhouse_gateway.auth.admitted_call import AdmittedCall
from brewhouse_gateway.reasons import AccountReason
from brewhouse_server.rpc.calls import Call, Route

_NAME_FIELDS = frozenset({"display_name", "handle", "name"})


class ForbiddenWords:
    def __init__(self, words: Iterable[str]) -> None:
        self._words = list(filter(None, map(_plain, words)))

    def found_in(self, name: str) -> bool:
        # A longer name is refused later, and reading all of it here would be costly.
        name = name.strip()[:MAX_NAME_LENGTH]
        # Some letters look like ours only as capitals, and some only in lower case.
        readings = _plain(name), _plain(unmasked(name))
        return any(word in reading for word in self._words for reading in readings)

    def guard(self, route: Route) -> Route:
        method, handler = route
        fields = _NAME_FIELDS.intersection(method.request_type.DESCRIPTOR.fields_by_name)

        async def guarded(call: Call) -> None:
            request = await cast("AdmittedCall", call).first_request()
            if any(self.found_in(getattr(request, field)) for field in fields):
                raise AccountReason.NAME_INVALID.error("This server does not allow that name.")
            await handler(call)

        only_looks = method.descriptor.name == "FindPlayer"
        return Route(method, guarded) if self._words and fields and not only_looks else route


def _plain(text: str) -> str:
    return folded(unmasked(folded(text)))
