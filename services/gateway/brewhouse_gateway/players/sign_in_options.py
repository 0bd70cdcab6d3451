"""The ways in that a browser is offered."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass

from yarl import URL

from brewhouse.v1.app_pb2 import Audience
from brewhouse.v1.player_pb2 import GetSignInOptionsResponse
from brewhouse_gateway.players.providers import Provider
from brewhouse_server.reasons import ApiError

# Google asks for `profile` or `email` beside `openid`.
_USUAL_FLOW = {"response_type": "id_token", "scope": "openid profile"}
# Apple gives no ID token without a code, and with any scope it would POST them to the page.
_APPLE_FLOW = {"response_type": "code id_token"}


@dataclass(frozen=True)
class SignInOptions:
    invite_only: bool
    audiences: Sequence[Audience]
    providers: Mapping[str, Provider]
    apple_issuer: str

    async def describe(self) -> GetSignInOptionsResponse:
        options = GetSignInOptionsResponse(invite_only=self.invite_only)
        for audience in self.audiences:
            flow = _APPLE_FLOW if audience.issuer == self.apple_issuer else _USUAL_FLOW
            query = {**flow, "client_id": audience.client_id, "response_mode": "fragment"}
            with suppress(ApiError):
                endpoint = await self.providers[audience.issuer].endpoint("authorization_endpoint")
                url = str(URL(endpoint).update_query(query))
                options.providers.add(issuer=audience.issuer, authorization_url=url)
        return options
