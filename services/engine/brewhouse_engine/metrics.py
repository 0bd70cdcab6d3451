"""The engine's metrics."""

from prometheus_client import Counter, Gauge, Histogram

from brewhouse_server.telemetry.metrics import LATENCY_BUCKETS

MOVE_DURATION = Histogram(
    "brewhouse_move_duration_seconds",
    "From a player's action reaching the engine to its entry being safe and sent.",
    buckets=LATENCY_BUCKETS,
)
APPEND_DURATION = Histogram(
    "brewhouse_append_duration_seconds",
    "How long Redis takes to store and replicate an entry.",
    buckets=LATENCY_BUCKETS,
)
REPLAY_DURATION = Histogram(
    "brewhouse_replay_duration_seconds",
    "How long it takes to read a whole log and fold it.",
    buckets=LATENCY_BUCKETS,
)
DEADLINE_LATENESS = Histogram(
    "brewhouse_deadline_lateness_seconds",
    "How long after a clock ran out its timeout was logged.",
    buckets=(0.25, 0.5, 1, 2.5, 5, 10, 30, 60),
)
CACHE_LOOKUPS = Counter("brewhouse_cache_lookups", "Uses of the cache of games.", ["result"])
ARCHIVINGS = Counter("brewhouse_archivings", "Attempts to archive a game.", ["result"])
LIVE_GAMES = Gauge("brewhouse_live_games", "Unfinished games in the whole deployment.")
BROKEN_GAMES = Gauge("brewhouse_broken_games", "Unfinished games whose log does not replay.")
WATCHERS = Gauge("brewhouse_watchers", "Streams that follow a game on this engine.")
UPDATE_ENCODINGS = Counter(
    "brewhouse_update_encodings", "Updates encoded for streams. Alike streams share one."
)
REDIS_MEMORY = Gauge("brewhouse_redis_memory_bytes", "What the fullest Redis primary uses.")
REDIS_MEMORY_LIMIT = Gauge("brewhouse_redis_memory_limit_bytes", "Its maxmemory, or 0 for none.")
REDIS_REPLICAS = Gauge("brewhouse_redis_replicas", "The fewest replicas that any primary has.")
LAST_BACKUP = Gauge(
    "brewhouse_last_backup_timestamp_seconds", "The recovery point of the last backup, or 0."
)
JOURNAL_PAGES = Counter("brewhouse_journal_pages", "Pages of the journal that were written.")
HINTS = Counter("brewhouse_hints", "Hints that the expert was asked for.", ["result"])
HINT_DURATION = Histogram(
    "brewhouse_hint_duration_seconds",
    "How long a hint takes, with its wait behind bots' moves.",
    buckets=(0.1, 0.25, 0.5, 1, 2.5, 5, 10),
)
REVIEWS = Counter("brewhouse_reviews", "Attempts to make a review.", ["result"])
REVIEW_DURATION = Histogram(
    "brewhouse_review_duration_seconds",
    "From a review's beginning to its being kept.",
    buckets=(2.5, 5, 10, 30, 60, 120, 300),
)
REVIEWS_UNDER_WAY = Gauge("brewhouse_reviews_under_way", "Reviews that this engine is making.")

# A series that first appears with its first event hides that event from `rate`.
for _result in ("given", "refused"):
    HINTS.labels(_result)
for _result in ("made", "refused", "failed"):
    REVIEWS.labels(_result)
