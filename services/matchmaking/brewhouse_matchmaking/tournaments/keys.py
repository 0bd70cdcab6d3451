"""Every Redis key of tournaments. They are in the same Cluster slot as matchmaking's others."""

_PREFIX = "mm:{mm}:tournaments:"

ALL = f"{_PREFIX}all"
"""Sorted set, read by name: `time:id` of each tournament."""
DUE = f"{_PREFIX}due"
"""Sorted set, and a channel: the tournaments that need the director, by when."""
UNUSED_CODES = f"{_PREFIX}unused-codes"
"""Hash: entry code to `tournament:entrant`."""
RULINGS_RATED_UP_TO = f"{_PREFIX}rulings-rated-up-to"
"""String: the last member of ALL whose earlier rulings have been passed on to the ratings."""


def stream(tournament_id: str) -> str:
    """Stream, and a channel: each TournamentEntry, with its version as its id."""
    return f"{_PREFIX}stream:{tournament_id}"


def head(tournament_id: str) -> str:
    """Hash: the last `hash`, the version whose effects are `done`, `erasures` and `ruleset`."""
    return f"{_PREFIX}head:{tournament_id}"


def notes(tournament_id: str) -> str:
    """Hash: digest to TournamentNote."""
    return f"{_PREFIX}notes:{tournament_id}"


def codes(tournament_id: str) -> str:
    """Hash: entrant to their latest entry code."""
    return f"{_PREFIX}codes:{tournament_id}"


def replaced_unused(tournament_id: str) -> str:
    """Hash: entrant to how many of their entry codes were replaced before anybody used them."""
    return f"{_PREFIX}replaced-unused:{tournament_id}"


def lease(tournament_id: str) -> str:
    """String, expiring: `host:process` of the director that is at work on the tournament."""
    return f"{_PREFIX}lease:{tournament_id}"


def spent_code(code: str, request_digest: bytes) -> str:
    """String, expiring: `tournament:entrant`, for a repeat of the request that used the code."""
    return f"{_PREFIX}spent-code:{code}:{request_digest.hex()}"


def entered_by(player_id: str) -> str:
    """Set: the tournaments that hold the player's name."""
    return f"{_PREFIX}entered-by:{player_id}"
