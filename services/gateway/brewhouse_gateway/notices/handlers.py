"""NoticeService and WebhookService."""

from contextlib import aclosing

from brewhouse.v1 import webhook_pb2 as api
from brewhouse.v1.notice_pb2 import Notice, WatchNoticesRequest
from brewhouse_gateway.apps.apps import app_not_found
from brewhouse_gateway.auth.admitted_call import AdmittedCall
from brewhouse_gateway.notices.inboxes import Inboxes
from brewhouse_gateway.reasons import AdmissionReason
from brewhouse_gateway.webhooks.destinations import Destinations
from brewhouse_gateway.webhooks.standing import AppStanding
from brewhouse_gateway.webhooks.webhooks import Webhooks
from brewhouse_server.reasons import CommonReason
from brewhouse_server.rpc.calls import Call
from brewhouse_server.rpc.pages import page_position, page_token
from brewhouse_server.rpc.requests import check_request_id

_DEFAULT_PAGE_SIZE = 50
_LARGEST_PAGE_SIZE = 200


class NoticeHandlers:
    def __init__(self, inboxes: Inboxes) -> None:
        self._inboxes = inboxes

    async def watch_notices(self, request: WatchNoticesRequest, call: AdmittedCall) -> None:
        watch = self._inboxes.watch(call.caller.player_id, request.after_cursor, request.only_new)
        async with aclosing(watch):
            async for response in watch:
                if not _may_show(response.notice, call.credential.only_tournament_id):
                    response.ClearField("notice")
                await call.reply(response)


class WebhookHandlers:
    def __init__(
        self, webhooks: Webhooks, standing: AppStanding, destinations: Destinations
    ) -> None:
        self._webhooks = webhooks
        self._standing = standing
        self._destinations = destinations

    async def set_webhook(
        self, request: api.SetWebhookRequest, call: Call
    ) -> api.SetWebhookResponse:
        app_id = await self._app_in_good_standing(call)
        self._destinations.check_url(request.url)
        await self._webhooks.set(app_id, request.url)
        return api.SetWebhookResponse(webhook=await self._webhooks.get(app_id))

    async def get_webhook(self, _: api.GetWebhookRequest, call: Call) -> api.GetWebhookResponse:
        app_id = await self._app_in_good_standing(call)
        return api.GetWebhookResponse(webhook=await self._webhooks.get(app_id))

    async def delete_webhook(
        self, _: api.DeleteWebhookRequest, call: Call
    ) -> api.DeleteWebhookResponse:
        await self._webhooks.delete(call.caller.app_id)
        return api.DeleteWebhookResponse()

    async def delete_app_webhook(
        self, request: api.DeleteAppWebhookRequest, _: Call
    ) -> api.DeleteAppWebhookResponse:
        if not await self._standing.exists(request.app_id):
            raise app_not_found()
        await self._webhooks.delete(request.app_id)
        return api.DeleteAppWebhookResponse()

    async def rotate_webhook_secret(
        self, request: api.RotateWebhookSecretRequest, call: Call
    ) -> api.RotateWebhookSecretResponse:
        app_id = await self._app_in_good_standing(call)
        check_request_id(request.request_id)
        await self._webhooks.rotate_secret(app_id, request.request_id)
        return api.RotateWebhookSecretResponse(webhook=await self._webhooks.get(app_id))

    async def list_deliveries(
        self, request: api.ListDeliveriesRequest, call: Call
    ) -> api.ListDeliveriesResponse:
        app_id = await self._app_in_good_standing(call)
        state = request.state or api.DELIVERY_STATE_PENDING
        scope = f"deliveries/{app_id}/{state}"
        size = min(request.page_size or _DEFAULT_PAGE_SIZE, _LARGEST_PAGE_SIZE)
        after = _place(page_position(scope, request.page_token))
        deliveries, last = await self._webhooks.page(app_id, state, size, after)
        token = page_token(scope, f"{last[0]}/{last[1]}") if last else ""
        return api.ListDeliveriesResponse(deliveries=deliveries, next_page_token=token)

    async def retry_delivery(
        self, request: api.RetryDeliveryRequest, call: Call
    ) -> api.RetryDeliveryResponse:
        app_id = await self._app_in_good_standing(call)
        delivery = await self._webhooks.retry(app_id, request.notice_id)
        return api.RetryDeliveryResponse(delivery=delivery)

    async def _app_in_good_standing(self, call: Call) -> str:
        """A banned owner's key must not read the notices that are withheld from the webhook."""
        if objection := await self._standing.objection(call.caller.app_id):
            raise AdmissionReason.ACCOUNT_BANNED.error(objection)
        return call.caller.app_id


def _may_show(notice: Notice, only_tournament_id: str) -> bool:
    """A judge can issue an entry code, so its device may see nothing outside the event."""
    kind = notice.WhichOneof("kind")
    if not only_tournament_id or kind is None:
        return True
    return getattr(getattr(notice, kind), "tournament_id", "") == only_tournament_id


def _place(position: str | None) -> tuple[int, str] | None:
    if position is None:
        return None
    made, _, notice_id = position.partition("/")
    if not (made.isdecimal() and len(made) < 16):
        raise CommonReason.BAD_PAGE_TOKEN.error("That page token did not come from this list.")
    return int(made), notice_id
