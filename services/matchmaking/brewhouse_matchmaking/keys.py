"""Every Redis key of matchmaking.

They share one Cluster slot, so that a script can change any of them together. A key that can be
watched is also the name of the channel on which its changes are announced.
"""

from dataclasses import dataclass

DATA_FORMAT = 1

_PREFIX = "mm:{mm}:"
_TOURNAMENTS = f"{_PREFIX}tournaments:"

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
"""Redis stream: each FinishedGame once, among StoredChanges. An id is a position: 1, 2, 3…"""
RESULT_POSITIONS = f"{_PREFIX}result-positions"
"""Hash: game id to position."""
PUBLIC_RESULTS = f"{_PREFIX}public-results"
"""Sorted set: the positions of public games."""
VOIDED = f"{_PREFIX}voided"
"""Set: the games that leave no rating."""
VOIDED_BY_ADMINS = f"{_PREFIX}voided-by-admins"
"""Set: those of them that no judge can bring back."""
RULINGS = f"{_PREFIX}rulings"
"""Hash: game id to StoredRuling, for the games whose results judges have changed."""
STAGES = f"{_PREFIX}stages"
"""Hash: game id to how far the feed has told of it, for the games that have no result."""
CORRECTIONS = f"{_PREFIX}corrections"
"""Hash: game id to a digest of its latest correction in the feed."""
FILED = f"{_PREFIX}changes:filed"
"""String, and a channel: the position up to which changes are in their topics."""
CHANGE_HOURS = f"{_PREFIX}changes:hours"
"""Sorted set: the position of each change that is of a later hour than all before it, by hour."""
LATEST_PRIVATE = f"{_PREFIX}changes:latest-private"
"""Sorted set: the key of each topic's private changes, by the position of its last."""
RESTORES = f"{_PREFIX}restores"
"""List: `position/id` for each restore, with the last position that it kept."""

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
BANNED = f"{_PREFIX}banned"
"""Set: the players who are banned, and so are on no leaderboard."""
INVITE_POLICIES = f"{_PREFIX}invite-policies"
"""Hash: player id to InvitePolicy, for those who have chosen one."""

TOURNAMENTS = f"{_TOURNAMENTS}all"
"""Sorted set, read by name: `time:id` of each tournament that is listed."""
UNLISTED_TOURNAMENTS = f"{_TOURNAMENTS}unlisted"
"""The same for the others."""
DUE_TOURNAMENTS = f"{_TOURNAMENTS}due"
"""Sorted set, and a channel: the tournaments that need the runner, by when."""
UNUSED_ENTRY_CODES = f"{_TOURNAMENTS}unused-codes"
"""Hash: entry code to `tournament:entrant`."""
UPGRADED_UP_TO = f"{_TOURNAMENTS}upgraded-up-to"
"""String: the last member of TOURNAMENTS whose rulings and staff have been passed on."""


def ticket(ticket_id: str) -> str:
    """String: a StoredTicket."""
    return f"{_PREFIX}ticket:{ticket_id}"


def latest_ticket(player_id: str) -> str:
    """String: a ticket id."""
    return f"{_PREFIX}latest-ticket:{player_id}"


def other_ticket(player_id: str) -> str:
    """String: the id of a ticket of the other pace, which was waiting when the latest was made."""
    return f"{_PREFIX}other-ticket:{player_id}"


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


def invitations_of(player_id: str) -> str:
    """Sorted set: the tables that have a seat on offer to the player, by when they were made."""
    return f"{_PREFIX}invitations-of:{player_id}"


def offers_to(player_id: str) -> str:
    """Hash, expiring: how many offers each player has made them lately, and all `strangers`."""
    return f"{_PREFIX}offers-to:{player_id}"


def friends(player_id: str, friendship: int) -> str:
    """Sorted set, read by name: those with whom the player has this Friendship."""
    return f"{_PREFIX}friends:{friendship}:{player_id}"


def history(player_id: str, *, with_private: bool) -> str:
    """Sorted set: the positions of the player's games."""
    return f"{_PREFIX}{'history' if with_private else 'public-history'}:{player_id}"


def changes(topic: str, *, public: bool) -> str:
    """Sorted set: the positions of a topic's public changes, or of its others."""
    return f"{_PREFIX}changes:{'public' if public else 'private'}:{topic}"


def rebuild_request(request_digest: str) -> str:
    """String: the generation that the request asked for."""
    return f"{_PREFIX}rebuild-request:{request_digest}"


def blocks(player_id: str) -> str:
    """Set: whom the player has blocked."""
    return f"{_PREFIX}blocks:{player_id}"


def tournament_log(tournament_id: str) -> str:
    """Redis stream, and a channel: each TournamentEntry, with its version as its id."""
    return f"{_TOURNAMENTS}stream:{tournament_id}"


def tournament_head(tournament_id: str) -> str:
    """Hash: the last `hash`, the version whose effects are `done`, `erasures` and `ruleset`."""
    return f"{_TOURNAMENTS}head:{tournament_id}"


def tournament_notes(tournament_id: str) -> str:
    """Hash: digest to TournamentNote."""
    return f"{_TOURNAMENTS}notes:{tournament_id}"


def entry_codes(tournament_id: str) -> str:
    """Hash: entrant to their latest entry code."""
    return f"{_TOURNAMENTS}codes:{tournament_id}"


def replaced_unused_codes(tournament_id: str) -> str:
    """Hash: entrant to how many of their entry codes were replaced before anybody used them."""
    return f"{_TOURNAMENTS}replaced-unused:{tournament_id}"


def tournament_lock(tournament_id: str) -> str:
    """String, expiring: `host:process` of the runner that is at work on the tournament."""
    return f"{_TOURNAMENTS}lease:{tournament_id}"


def spent_entry_code(code: str, request_digest: bytes) -> str:
    """String, expiring: `tournament:entrant`, for a repeat of the request that used the code."""
    return f"{_TOURNAMENTS}spent-code:{code}:{request_digest.hex()}"


def app_tournaments_by(staff_id: str) -> str:
    """As `tournaments_by`, for those that an app has asked them to help with. Never listed."""
    return f"{_TOURNAMENTS}of-apps-by:{staff_id}"


def tournaments_by(staff_id: str) -> str:
    """Sorted set, read by name: `time:id` of each tournament that a player or an app runs."""
    return f"{_TOURNAMENTS}run-by:{staff_id}"


def tournaments_described_by(player_id: str) -> str:
    """Set: the tournaments that hold a description which the player wrote."""
    return f"{_TOURNAMENTS}described-by:{player_id}"


def tournaments_of(player_id: str) -> str:
    """Set: the tournaments that hold the player's name."""
    return f"{_TOURNAMENTS}entered-by:{player_id}"


@dataclass(frozen=True)
class Generation:
    """The keys of one fold of the results into ratings."""

    number: int

    @property
    def progress(self) -> str:
        """Hash: `position` reached, `games` rated, `relistings`, and the rebuild's `changed`."""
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
