"""Limits wrong invite codes by address. Matchmaking does so by player, but guests are cheap."""

from typing import cast

from brewhouse_gateway.auth.admitted_call import AdmittedCall
from brewhouse_gateway.limits.rates import Rate
from brewhouse_server.reasons import ApiError, Code
from brewhouse_server.rpc.calls import Call, Route
from brewhouse_server.rpc.requests import parse_request


def limit_guesses(route: Route, guesses: Rate) -> Route:
    """The same route, for behind the door, with its wrong codes counted if it takes any."""
    method, handler = route
    if "invite_code" not in method.descriptor.input_type.fields_by_name:
        return route

    async def limited(call: Call) -> None:
        request = parse_request(method.request_type, await cast("AdmittedCall", call).peek())
        if not getattr(request, "invite_code", ""):
            await handler(call)
            return
        # Charged first, so that guesses which are sent together count too.
        await guesses.charge(call.address)
        try:
            await handler(call)
        except ApiError as error:
            if error.code != Code.NOT_FOUND:
                guesses.refund(call.address)
            raise
        guesses.refund(call.address)

    return Route(method, limited)
