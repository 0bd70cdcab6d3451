"""Journals each change to a webhook, so that a restore sends nothing to an old URL."""

from collections.abc import Awaitable, Callable

from brewhouse.ids import new_id
from brewhouse_gateway.facts import Kind
from brewhouse_gateway.notices.reasons import WebhookReason
from brewhouse_gateway.webhooks.webhooks import Webhooks
from brewhouse_server.journal import Journal
from brewhouse_server.journal.secrets import fingerprint
from brewhouse_server.reasons import ApiError
from brewhouse_server.rpc.calls import Call, Route
from brewhouse_server.rpc.requests import parse_request

_CHANGES = ("SetWebhook", "DeleteWebhook", "DeleteAppWebhook", "RotateWebhookSecret")


class WebhookFacts:
    def __init__(self, webhooks: Webhooks, journal: Journal) -> None:
        self._webhooks = webhooks
        self._journal = journal

    def journalled(self, route: Route) -> Route:
        if route.method.descriptor.name not in _CHANGES:
            return route

        async def record(call: Call, request: bytes) -> None:
            # An admin names the app. Any other caller is the app.
            named = getattr(parse_request(route.method.request_type, request), "app_id", "")
            app_id = named or call.caller.app_id
            await self._journal.record(
                Kind.WEBHOOK_CHANGED.fact(app_id, *await self._marks(app_id))
            )

        return Route(route.method, lambda call: route.handler(_BeforeReply(call, record)))

    async def apply(self, app_id: str, url_mark: str, secret_mark: str) -> None:
        """The journal has neither the later URL nor the later secret, so the old ones just go."""
        url_now, secret_now = await self._marks(app_id)
        if url_now != url_mark:
            await self._webhooks.delete(app_id)
        elif secret_now != secret_mark:
            # The previous secret goes on signing for a day, so it takes two rotations.
            for _ in range(2):
                await self._webhooks.rotate_secret(app_id, new_id())

    async def _marks(self, app_id: str) -> tuple[str, str]:
        try:
            webhook = await self._webhooks.get(app_id)
        except ApiError as error:
            if error.reason != WebhookReason.WEBHOOK_NOT_SET.name:
                raise
            return "", ""
        return fingerprint(webhook.url), fingerprint(webhook.secret)


class _BeforeReply(Call):
    def __init__(self, call: Call, work: Callable[[Call, bytes], Awaitable[None]]) -> None:
        super().__init__(call.headers, call.address)
        self.caller = call.caller
        self._call = call
        self._work = work
        self._request = b""

    async def receive(self) -> bytes | None:
        self._request = await self._call.receive() or b""
        return self._request

    async def send(self, data: bytes) -> None:
        await self._work(self._call, self._request)
        await self._call.send(data)
