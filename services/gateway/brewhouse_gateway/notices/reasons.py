"""Why a call about webhooks fails."""

from brewhouse_server.reasons import Code, Reason


class WebhookReason(Reason):
    """Reasons about an app's webhook."""

    WEBHOOK_URL_REFUSED = Code.INVALID_ARGUMENT, "Give a public `https://` URL."
    WEBHOOK_NOT_SET = Code.NOT_FOUND, "Call `SetWebhook` first."
    DELIVERY_NOT_FOUND = Code.NOT_FOUND, "Check the notice's id. Deliveries are kept for a week."
