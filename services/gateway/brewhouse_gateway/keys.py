"""Every Redis key and channel of the gateway."""

from brewhouse_server.accounts import account_key

DATA_FORMAT = 1

CREDENTIALS_CHANGED = "gateway:credentials-changed"
"""A channel. Each message is a player or an app whose open streams must be checked again."""

STAFF = "gateway:staff"
"""A set of the players who have ever been given a role."""

ERASURES = "gateway:erasures"
"""A sorted set of deleted accounts, by when their data is next swept up."""

PUSH_KEY = "gateway:push-key"
"""The private key that Web Push messages are signed with, in PEM."""

MEMBER_TERMS = "gateway:{members}:terms"
"""A hash of the terms that each player is filed under, a line each, with their name first."""
MEMBER_NAMES = "gateway:{members}:names"
"""A sorted set, read by name: each player's first term and their id, with a NUL between."""
MEMBER_SEARCH = "gateway:{members}:search"
"""The same for every term."""

LAST_ERASURE = "gateway:last-erasure"
"""A random mark that changes whenever an account's data has been erased."""

ADMIN_ACTS = "gateway:admin-acts"
"""A list of AdminAct."""

REPORTS = "gateway:{reports}:bodies"
"""A hash of Report, by id. The lists of reports are sorted sets of ids, by serial number."""
REPORT_COUNTER = "gateway:{reports}:counter"
ALL_REPORTS = "gateway:{reports}:all"
OPEN_REPORTS = "gateway:{reports}:open"


def swept(purpose: str) -> str:
    """Exists until it is time to go through the accounts for that purpose again."""
    return f"gateway:swept:{purpose}"


def rewritten(node: str) -> str:
    """The last erasure after which a Redis node wrote its files afresh."""
    return f"gateway:rewritten:{node}"


def resting(node: str) -> str:
    """Exists until that node may be asked again."""
    return f"gateway:resting:{node}"


def reports_by(player_id: str) -> str:
    return f"gateway:{{reports}}:by:{player_id}"


def reports_about(player_id: str) -> str:
    return f"gateway:{{reports}}:about:{player_id}"


account = account_key


def app(app_id: str) -> str:
    """A StoredApp."""
    return f"gateway:app:{app_id}"


def identity(digest: str) -> str:
    """The id of the player that an OpenID Connect identity signs in as."""
    return f"gateway:identity:{digest}"


def handle(name: str) -> str:
    """The id of the player who has a handle."""
    return f"gateway:handle:{name}"


def code(digest: str) -> str:
    """The id of the player that a code was made for. Their account says whether it still works."""
    return f"gateway:code:{digest}"


def online(player_id: str) -> str:
    """Exists for a minute after a stream of the player's notices was last seen open."""
    return f"gateway:online:{player_id}"


def nonce(value: str) -> str:
    """Exists until the nonce is used or expires."""
    return f"gateway:nonce:{value}"


def rate(name: str, subject: str) -> str:
    """How much of a rate limit has been handed out. It expires with its window."""
    return f"gateway:rate:{name}:{subject}"


def open_streams(holder: str) -> str:
    """A sorted set of streams, by when each stops counting unless it is renewed."""
    return f"gateway:streams:{holder}"


def notices(player_id: str) -> str:
    """A stream of Notice, and the channel that is signalled when it grows."""
    return f"gateway:notices:{{{player_id}}}"


def notice_ids(player_id: str) -> str:
    """A sorted set of the ids that have been in that stream, by when they came."""
    return f"gateway:notices:{{{player_id}}}:ids"


BUSY_QUEUES = "gateway:busy-apps"
"""A sorted set of the queues that may have deliveries waiting, by when that was last noted."""
PUSH_QUEUE = "push-"
"""Starts the name of a push service's queue. Any other queue is named by its app's id."""

WEBHOOK_CHANNEL = "gateway:webhook-due"
"""A channel. Each message is a queue that has a delivery due."""


def webhook(app_id: str) -> str:
    """A hash of the webhook's URL and secrets."""
    return f"gateway:webhook:{{{app_id}}}"


def deliveries(queue: str, listing: str) -> str:
    """A sorted set of notice ids: `due`, or those in one state."""
    return f"gateway:webhook:{{{queue}}}:{listing}"


def delivery(queue: str, notice_id: str) -> str:
    """A hash of a Notice, and of the attempts to deliver it."""
    return f"gateway:webhook:{{{queue}}}:delivery:{notice_id}"
