"""The conditions that events and rulings share."""

import math
from collections.abc import Sequence

from brewhouse.tournament.errors import ForbiddenError, InvalidError, UntimelyError
from brewhouse.tournament.pairing.layout import MAX_PLAYERS
from brewhouse.tournament.state import EXPECTED, Phase, State, Status, Table
from brewhouse.v1 import tournament_log_pb2 as log

MAX_ENTRANTS = 2 * MAX_PLAYERS
"""The field, its waiting list and those who left, together."""
_MAX_SCORE = 10_000

OPEN = (Phase.REGISTRATION, Phase.RUNNING)
PLAYED = (Phase.RUNNING, Phase.FINISHED)
_PHASE_WORDS = {
    Phase.REGISTRATION: "has not started",
    Phase.RUNNING: "has started",
    Phase.FINISHED: "has finished",
    Phase.CANCELLED: "was cancelled",
}


def check_newcomers(state: State, newcomers: Sequence[log.Newcomer]) -> None:
    player_ids = {newcomer.player_id for newcomer in newcomers} - {""}
    if not newcomers:
        raise InvalidError("The roster has no players.")
    if len(player_ids) < len(newcomers) or not player_ids.isdisjoint(state.by_player_id):
        raise InvalidError("A player can enter only once.")
    if not all(math.isfinite(newcomer.rating) for newcomer in newcomers):
        raise InvalidError("A rating must be a finite number.")
    check_room(len(state.entrants) + len(newcomers))


def check_room(entrant_count: int) -> None:
    if entrant_count > MAX_ENTRANTS:
        raise UntimelyError(f"A tournament and its waiting list hold at most {MAX_ENTRANTS:,}.")


def check_drop(state: State, number: int) -> None:
    need_phase(state, *OPEN)
    need_status(state, number, *EXPECTED)


def check_placings(table: Table, placings: Sequence[log.Placing]) -> None:
    if sorted(placing.entrant for placing in placings) != sorted(table.entrants):
        entrants = ", ".join(map(str, table.entrants))
        raise InvalidError(f"Give one place to each entrant at table {table.number}: {entrants}.")
    ranks = sorted(placing.rank for placing in placings if placing.rank)
    if any(rank != ranks.index(rank) + 1 for rank in ranks):
        raise InvalidError("A place is one more than the number of players ahead, as in 1, 1, 3.")
    if any(placing.score > _MAX_SCORE for placing in placings):
        raise InvalidError(f"A score is at most {_MAX_SCORE:,}.")


def table_in_play(state: State, number: int) -> Table:
    need_phase(state, Phase.RUNNING)
    table = state.round(len(state.rounds)).table(number)
    if state.settings.cardboard or not table.is_playing:
        raise UntimelyError(f"No game is running at table {number}.")
    return table


def need_judge(state: State, event: log.TournamentEvent) -> None:
    if not event.by_admin and not state.is_judge(event.actor_id):
        raise ForbiddenError("Only the organiser or a judge may do that.")


def need_self_or_judge(state: State, event: log.TournamentEvent, number: int) -> None:
    own = state.by_player_id.get(event.actor_id)
    if own is None or own.number != number:
        need_judge(state, event)


def need_phase(state: State, *phases: Phase) -> None:
    if state.phase not in phases:
        raise UntimelyError(f"The tournament {_PHASE_WORDS[state.phase]}.")


def need_status(state: State, number: int, *statuses: Status) -> None:
    status = state.entrant(number).status
    if status not in statuses:
        raise UntimelyError(f"That can't be done while entrant {number} is {status.name.lower()}.")


def need_organiser(state: State, event: log.TournamentEvent) -> None:
    if not event.by_admin and not state.is_organiser(event.actor_id):
        raise ForbiddenError("Only an organiser may do that.")


def need_room_in_the_field(state: State) -> None:
    if state.in_knockout:
        raise UntimelyError("Nobody can join a knockout that has begun.")
    if len(state.playing()) >= MAX_PLAYERS:
        raise UntimelyError(f"The field is full at {MAX_PLAYERS:,} players.")
