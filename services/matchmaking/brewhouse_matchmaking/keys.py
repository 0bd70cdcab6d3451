"""Every Redis key of the queue, tables, results, ratings and blocks.

They share one Cluster slot, so that a script can change any of them together. A key that can be
watched is also the name of the channel on which its changes are announced.
"""

from dataclasses import dataclass

_PREFIX = "mm:{mm}:"


POOLS = f"{_PREFIX}pools"
"""Set: the names of the pools that may have tickets."""
TICKET_DEADLINES = f"{_PREFIX}ticket-deadlines"
"""Sorted set: each ticket that is in a pool, by when it expires."""
CLAIMS = f"{_PREFIX}claims"
"""Hash: each ticket that has left its pool for a game that may not exist yet, to that game."""
UNSTARTED_MATCHES = f"{_PREFIX}unstarted-matches"
"""Sorted set: those games, by when they were promised."""

LISTED_TABLES = f"{_PREFIX}listed-tables"
"""Sorted set, read by name: `time:id` of each public table with a free seat."""
TABLE_DEADLINES = f"{_PREFIX}table-deadlines"
"""Sorted set: each open table, by when it expires."""
UNSTARTED_TABLES = f"{_PREFIX}unstarted-tables"
"""Sorted set: each table whose game may not exist yet, by when it was started."""

RESULTS = f"{_PREFIX}results"
"""Stream: each FinishedGame once, with its position (1, 2, 3 and so on) as its id."""
RESULT_POSITIONS = f"{_PREFIX}result-positions"
"""Hash: game id to position."""
PUBLIC_RESULTS = f"{_PREFIX}public-results"
"""Sorted set: the positions of public games."""
VOIDED = f"{_PREFIX}voided"
"""Set: the games that leave no rating."""
RULINGS = f"{_PREFIX}rulings"
"""Hash: game id to StoredRuling, for the games whose results judges have changed."""

LIVE_GENERATION = f"{_PREFIX}ratings:live"
"""String: the generation of ratings that is in use. Unset means 0, as for the next two."""
BUILDING_GENERATION = f"{_PREFIX}ratings:building"
"""String: the generation that was begun last."""
WANTED_GENERATION = f"{_PREFIX}ratings:wanted"
"""String: the generation that was asked for last."""

BLOCKERS = f"{_PREFIX}blockers"
"""Set: the players who have blocked somebody."""
ERASED = f"{_PREFIX}erased"
"""Set: the players whose accounts are deleted, whom no late result may bring back."""


def ticket(ticket_id: str) -> str:
    """String: a StoredTicket."""
    return f"{_PREFIX}ticket:{ticket_id}"


def latest_ticket(player_id: str) -> str:
    """String: a ticket id."""
    return f"{_PREFIX}latest-ticket:{player_id}"


def pool(name: str) -> str:
    """Hash: ticket id to StoredTicket, for the waiting tickets that ask for one kind of game."""
    return f"{_PREFIX}pool:{name}"


def match(game_id: str) -> str:
    """String: a StoredMatch."""
    return f"{_PREFIX}match:{game_id}"


def kept_place(player_id: str) -> str:
    """String: the queue time that the player's next ticket gets."""
    return f"{_PREFIX}kept-place:{player_id}"


def no_shows(player_id: str) -> str:
    """Sorted set: the games that the player failed to join, by time."""
    return f"{_PREFIX}no-shows:{player_id}"


def table(table_id: str) -> str:
    """String: a StoredTable."""
    return f"{_PREFIX}table:{table_id}"


def invite_code(code: str) -> str:
    """String: a table id."""
    return f"{_PREFIX}invite-code:{code}"


def wrong_codes(player_id: str) -> str:
    """String: how many wrong invite codes the player has tried lately."""
    return f"{_PREFIX}wrong-codes:{player_id}"


def tables_of(player_id: str) -> str:
    """Set: the open tables at which the player sits."""
    return f"{_PREFIX}tables-of:{player_id}"


def history(player_id: str, *, with_private: bool) -> str:
    """Sorted set: the positions of the player's games."""
    return f"{_PREFIX}{'history' if with_private else 'public-history'}:{player_id}"


def rebuild_request(request_digest: str) -> str:
    """String: the generation that the request asked for."""
    return f"{_PREFIX}rebuild-request:{request_digest}"


def blocks(player_id: str) -> str:
    """Set: whom the player has blocked."""
    return f"{_PREFIX}blocks:{player_id}"


@dataclass(frozen=True)
class Generation:
    """The keys of one fold of the results into ratings."""

    number: int

    @property
    def progress(self) -> str:
        """Hash: `position` reached, `games` rated, and players `changed` by the rebuild."""
        return self._key("progress")

    @property
    def skills(self) -> str:
        """Hash: player id to StoredSkill."""
        return self._key("skills")

    @property
    def changes(self) -> str:
        """Hash: position to StoredRatingChanges."""
        return self._key("changes")

    def leaderboard(self, *, with_provisional: bool) -> str:
        """Sorted set, read by name: one line for each player, best first."""
        return self._key("everyone" if with_provisional else "settled")

    def all(self) -> list[str]:
        boards = [self.leaderboard(with_provisional=either) for either in (True, False)]
        return [self.progress, self.skills, self.changes, *boards]

    def _key(self, name: str) -> str:
        return f"{_PREFIX}ratings:{self.number}:{name}"
