"""What matchmaking tells Prometheus. A `queue` is casual, rated or correspondence."""

from prometheus_client import Counter, Gauge, Histogram

from brewhouse.v1.tournament_log_pb2 import Ruling, TournamentEvent
from brewhouse_matchmaking.queue.pools import QUEUES

QUEUE_DEPTH = Gauge(
    "brewhouse_queue_tickets",
    "Waiting tickets in the whole deployment; take the max over replicas.",
    ["queue"],
)
QUEUE_OLDEST_WAIT = Gauge(
    "brewhouse_queue_oldest_wait_seconds",
    "The age of the oldest waiting ticket in the whole deployment; take the max over replicas.",
    ["queue"],
)
QUEUE_WAIT = Histogram(
    "brewhouse_queue_wait_seconds",
    "How long matched tickets waited for their games.",
    ["queue"],
    buckets=(0.1, 0.5, 1, 2, 5, 10, 20, 30, 45, 60, 120, 300, 3600, 86_400),
)
TICKETS_ENDED = Counter(
    "brewhouse_tickets_ended_total", "Tickets that stopped waiting, by why.", ["outcome"]
)
MATCHING_PASS = Histogram(
    "brewhouse_matching_pass_duration_seconds",
    "How long it takes to read one pool of tickets, find its tables and claim them.",
)
UNSTARTED_MATCHES = Gauge(
    "brewhouse_unstarted_matches",
    "Matches whose games the engine has yet to make; take the max over replicas.",
)
UNRATED_RESULTS = Gauge(
    "brewhouse_ratings_backlog_results",
    "Recorded results that the ratings have yet to take in; take the max over replicas.",
)
UNFILED_CHANGES = Gauge(
    "brewhouse_feed_backlog_changes",
    "Changes that the feed has yet to offer; take the max over replicas.",
)
CHANGES = Counter("brewhouse_feed_changes_total", "Changes that the feed has offered.", ["kind"])
FRIENDSHIPS = Counter("brewhouse_friendships_total", "Friend requests that were accepted.")
TOURNAMENT_ENTRIES = Counter(
    "brewhouse_tournament_entries_total",
    "Entries in tournaments' logs, by their kind, or for a ruling by the ruling's.",
    ["kind"],
)
TOURNAMENT_STEP_DELAY = Histogram(
    "brewhouse_tournament_step_delay_seconds",
    "How long after it was due a tournament opened check-in, started, called time or paired.",
    buckets=(0.1, 0.5, 1, 2, 5, 15, 60, 300),
)

# A series that first appears with its first event hides that event from `rate`.
for _queue in QUEUES:
    QUEUE_WAIT.labels(_queue)
for _outcome in ("matched", "cancelled", "replaced", "expired", "failed"):
    TICKETS_ENDED.labels(_outcome)
for _message in (TournamentEvent, Ruling):
    for _field in _message.DESCRIPTOR.oneofs_by_name["kind"].fields:
        if _field.name != "ruling":
            TOURNAMENT_ENTRIES.labels(_field.name)
for _kind in ("started", "finished", "called_off", "corrected", "player_deleted"):
    CHANGES.labels(_kind)
