"""Why the gateway itself refuses a call."""

from brewhouse_server.reasons import Code, Reason

_SIGN_IN_AGAIN = "Sign in again. Keep a guest's old token, in case the wrong server answered."
_WAIT = "Wait for the delay in `RetryInfo`, then repeat the call."


class AdmissionReason(Reason):
    """Credentials and limits, which any call can fail on."""

    TOKEN_MISSING = Code.UNAUTHENTICATED, "Sign in, and send `authorization: Bearer TOKEN`."
    TOKEN_INVALID = Code.UNAUTHENTICATED, "Call RefreshToken once: a signing key may have changed."
    TOKEN_EXPIRED = Code.UNAUTHENTICATED, "Call RefreshToken, then repeat or resume the call."
    TOKEN_REVOKED = Code.UNAUTHENTICATED, _SIGN_IN_AGAIN
    APP_KEY_INVALID = Code.UNAUTHENTICATED, "Use a key that works. CreateAppKey makes a new one."
    ROLE_REQUIRED = Code.PERMISSION_DENIED, "Use the credential that the method's `access` names."
    ACCOUNT_BANNED = Code.PERMISSION_DENIED, "Show the message. Only an admin can lift a ban."
    TOURNAMENT_ONLY = Code.PERMISSION_DENIED, "Sign in to the account without an entry code."
    RATE_LIMITED = Code.RESOURCE_EXHAUSTED, _WAIT
    TOO_MANY_STREAMS = Code.RESOURCE_EXHAUSTED, "Close the streams that you no longer read."
    REQUEST_TOO_LARGE = Code.RESOURCE_EXHAUSTED, "Send less. The same request will never pass."
    NEEDS_NATIVE_GRPC = Code.UNIMPLEMENTED, "Use the gRPC port or the socket."
    DEADLINE_PASSED = Code.DEADLINE_EXCEEDED, "Repeat the call unchanged. It may have taken effect."


class AccountReason(Reason):
    """Players, apps and admins."""

    NAME_INVALID = Code.INVALID_ARGUMENT, "Show the message, and ask for another name."
    HANDLE_TAKEN = Code.ALREADY_EXISTS, "Ask for another handle."
    INVITE_ONLY = Code.PERMISSION_DENIED, "Ask an admin for a code, and call SignInWithCode."
    CODE_NOT_FOUND = Code.NOT_FOUND, "Ask the player to check the code, or to make a new one."
    REFRESH_TOKEN_INVALID = Code.UNAUTHENTICATED, _SIGN_IN_AGAIN
    PLAYER_NOT_FOUND = Code.NOT_FOUND, "Check the id. The player may have deleted their account."
    APP_NOT_FOUND = (
        Code.NOT_FOUND,
        "Check the app's id, and to change an app, sign in as its owner.",
    )
    ACCOUNT_FULL = Code.FAILED_PRECONDITION, "Remove one of what the message names, if you can."
    ISSUER_NOT_TRUSTED = Code.INVALID_ARGUMENT, "Use a provider from ListApps' `trusted_issuers`."
    ID_TOKEN_INVALID = Code.INVALID_ARGUMENT, "Fix what the message names, and get a new ID token."
    NONCE_INVALID = Code.INVALID_ARGUMENT, "Call CreateNonce, and get a new ID token with it."
    AUTHORIZATION_CODE_INVALID = (
        Code.INVALID_ARGUMENT,
        "Fix what the message names, and ask Apple again.",
    )
    PROVIDER_UNAVAILABLE = Code.UNAVAILABLE, "Repeat the call unchanged, with backoff."
    IDENTITY_NOT_LINKED = Code.NOT_FOUND, "Call CreateGuest, then LinkIdentity with the same token."
    IDENTITY_TAKEN = Code.ALREADY_EXISTS, "Offer to switch accounts, by SignIn with the same token."
    ENTRY_CODE_UNUSABLE = Code.FAILED_PRECONDITION, "Ask the tournament's organiser."
    NOT_ON_YOURSELF = Code.FAILED_PRECONDITION, "Name another player."
    REPORT_NOT_FOUND = Code.NOT_FOUND, "Check the id. Deleting an account deletes its reports."
    MESSAGE_NOT_SET_ASIDE = Code.NOT_FOUND, "List the messages again: it may have been retried."


class WebhookReason(Reason):
    """Reasons about an app's webhook, or a browser's push subscription."""

    WEBHOOK_URL_REFUSED = Code.INVALID_ARGUMENT, "Give a public `https://` URL."
    WEBHOOK_NOT_SET = Code.NOT_FOUND, "Call `SetWebhook` first."
    DELIVERY_NOT_FOUND = Code.NOT_FOUND, "Check the notice's id. Deliveries are kept for a week."
