"""WebhookService."""

from brewhouse.v1 import webhook_pb2 as pb
from brewhouse_gateway.apps.apps import Apps
from brewhouse_gateway.reasons import AdmissionReason
from brewhouse_gateway.webhooks.destinations import Destinations
from brewhouse_gateway.webhooks.webhooks import Webhooks
from brewhouse_server.rpc.calls import Call
from brewhouse_server.rpc.pages import page_position, page_size, page_token
from brewhouse_server.rpc.requests import check_request_id


class WebhookHandlers:
    def __init__(self, webhooks: Webhooks, apps: Apps, destinations: Destinations) -> None:
        self._webhooks = webhooks
        self._apps = apps
        self._destinations = destinations

    async def set_webhook(self, request: pb.SetWebhookRequest, call: Call) -> pb.SetWebhookResponse:
        app_id = await self._app_in_good_standing(call)
        self._destinations.check_url(request.url)
        await self._webhooks.set(app_id, request.url)
        return pb.SetWebhookResponse(webhook=await self._webhooks.get(app_id))

    async def get_webhook(self, _: pb.GetWebhookRequest, call: Call) -> pb.GetWebhookResponse:
        app_id = await self._app_in_good_standing(call)
        return pb.GetWebhookResponse(webhook=await self._webhooks.get(app_id))

    async def delete_webhook(
        self, _: pb.DeleteWebhookRequest, call: Call
    ) -> pb.DeleteWebhookResponse:
        await self._webhooks.delete(call.caller.app_id)
        return pb.DeleteWebhookResponse()

    async def delete_app_webhook(
        self, request: pb.DeleteAppWebhookRequest, _: Call
    ) -> pb.DeleteAppWebhookResponse:
        await self._apps.get(request.app_id)
        await self._webhooks.delete(request.app_id)
        return pb.DeleteAppWebhookResponse()

    async def rotate_webhook_secret(
        self, request: pb.RotateWebhookSecretRequest, call: Call
    ) -> pb.RotateWebhookSecretResponse:
        app_id = await self._app_in_good_standing(call)
        check_request_id(request.request_id)
        await self._webhooks.rotate_secret(app_id, request.request_id)
        return pb.RotateWebhookSecretResponse(webhook=await self._webhooks.get(app_id))

    async def list_deliveries(
        self, request: pb.ListDeliveriesRequest, call: Call
    ) -> pb.ListDeliveriesResponse:
        app_id = await self._app_in_good_standing(call)
        state = request.state or pb.DELIVERY_STATE_PENDING
        scope = f"deliveries/{app_id}/{state}"
        size = page_size(request.page_size, default=50, most=200)
        position = page_position(scope, request.page_token, "[0-9]{1,15}/.*") or ""
        made, _, notice_id = position.partition("/")
        after = (int(made), notice_id) if position else None
        deliveries, last = await self._webhooks.page(app_id, state, size, after)
        token = page_token(scope, f"{last[0]}/{last[1]}") if last else ""
        return pb.ListDeliveriesResponse(deliveries=deliveries, next_page_token=token)

    async def retry_delivery(
        self, request: pb.RetryDeliveryRequest, call: Call
    ) -> pb.RetryDeliveryResponse:
        app_id = await self._app_in_good_standing(call)
        delivery = await self._webhooks.retry(app_id, request.notice_id)
        return pb.RetryDeliveryResponse(delivery=delivery)

    async def _app_in_good_standing(self, call: Call) -> str:
        """A banned owner's key must not read the notices that are withheld from the webhook."""
        if objection := await self._apps.objection(call.caller.app_id):
            raise AdmissionReason.ACCOUNT_BANNED.error(objection)
        return call.caller.app_id
