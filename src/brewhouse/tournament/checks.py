"""Which event may come next. The service asks before it appends, and the verifier asks again."""

import math
from collections.abc import Sequence

from brewhouse.tournament.errors import (
    ForbiddenError,
    InvalidError,
    UnknownVersionError,
    UntimelyError,
)
from brewhouse.tournament.pairing import PAIRING_VERSION
from brewhouse.tournament.pairing.layout import MAX_PLAYERS
from brewhouse.tournament.rounds import contenders
from brewhouse.tournament.settings import completed
from brewhouse.tournament.state import FORMAT_VERSION, Phase, State, Status, Table
from brewhouse.v1 import tournament_log_pb2 as log

MAX_ENTRANTS = 2 * MAX_PLAYERS
"""The field, its waiting list and those who left, together."""
_MAX_JUDGES = 50
_MAX_REGISTRATIONS = 5
_MAX_SCORE = 10_000
_MAX_ADDED_SECONDS = 6 * 3600

_OPEN = (Phase.REGISTRATION, Phase.RUNNING)
_PLAYED = (Phase.RUNNING, Phase.FINISHED)
_PHASE_WORDS = {
    Phase.REGISTRATION: "has not started",
    Phase.RUNNING: "has started",
    Phase.FINISHED: "has finished",
    Phase.CANCELLED: "was cancelled",
}


def check(state: State, event: log.TournamentEvent) -> None:
    """Raises a `TournamentError` unless the event may follow. It doesn't repeat the pairing."""
    kind = event.WhichOneof("kind")
    if (kind == "created") != (state.version == 0):
        raise InvalidError("A tournament is created once, by its first entry.")
    match kind:
        case "created":
            check_versions(event.created)
            if completed(event.created.settings) != event.created.settings:
                raise InvalidError("The settings are incomplete.")
        case "judges_named":
            if not event.by_admin and event.actor_id != state.organiser_id:
                raise ForbiddenError("Only the organiser may name judges.")
            if len(event.judges_named.player_ids) > _MAX_JUDGES:
                raise InvalidError(f"A tournament has at most {_MAX_JUDGES} judges.")
        case "invited":
            _need_judge(state, event)
            _need_phase(state, *_OPEN)
            if len(state.invited_ids.union(event.invited.player_ids)) > MAX_ENTRANTS:
                raise InvalidError(f"A tournament invites at most {MAX_ENTRANTS:,} players.")
        case "entered":
            _check_entered(state, event)
        case "checked_in":
            _need_self_or_judge(state, event, event.checked_in)
            _need_phase(state, *_OPEN)
            _need_status(state, event.checked_in, Status.PLAYING, Status.WAITING, Status.ABSENT)
        case "withdrew":
            if state.entrant(event.withdrew).player_id != event.actor_id:
                raise ForbiddenError("Only a player can withdraw themselves.")
            _check_drop(state, event.withdrew)
        case "started":
            _check_start(state, event)
        case "paired" | "finished":
            _check_next_step(state, event)
        case "game_ended":
            _check_game_ended(state, event.game_ended)
        case "rewound":
            _table_playing(state, event.rewound.table, event.rewound.game_id)
        case "ruling":
            _need_judge(state, event)
            if not event.reason_digest:
                raise InvalidError("Every ruling needs a reason.")
            _check_ruling(state, event.ruling)


def check_versions(created: log.TournamentEvent.Created) -> None:
    if (created.format_version, created.pairing_version) != (FORMAT_VERSION, PAIRING_VERSION):
        raise UnknownVersionError


def _check_entered(state: State, event: log.TournamentEvent) -> None:
    newcomers = event.entered.newcomers
    if all(newcomer.from_roster for newcomer in newcomers):
        _need_judge(state, event)
        _need_phase(state, Phase.REGISTRATION)
        _check_newcomers(state, newcomers)
        return
    if [newcomer.player_id for newcomer in newcomers] != [event.actor_id]:
        raise ForbiddenError("A player can register only themselves.")
    _need_phase(state, *_OPEN)
    entrant = state.by_player_id.get(event.actor_id)
    if entrant is None:
        if state.settings.invitation_only and event.actor_id not in state.invited_ids:
            raise ForbiddenError("This tournament is by invitation only.")
        _check_newcomers(state, newcomers)
        return
    _need_status(state, entrant.number, Status.DROPPED)
    if state.phase is Phase.RUNNING or len(entrant.name_digests) >= _MAX_REGISTRATIONS:
        raise UntimelyError("You have left this tournament, and only a judge can bring you back.")


def _check_newcomers(state: State, newcomers: Sequence[log.Newcomer]) -> None:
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


def _check_start(state: State, event: log.TournamentEvent) -> None:
    _need_judge(state, event)
    _need_phase(state, Phase.REGISTRATION)
    hopeful = [e for e in state.entrants if e.status in (Status.PLAYING, Status.WAITING)]
    if len(hopeful) < 2:
        raise UntimelyError("A tournament needs at least two players.")
    if state.settings.check_in_required and sum(entrant.checked_in for entrant in hopeful) < 2:
        raise UntimelyError("At least two players must have checked in.")


def check_round_is_over(state: State) -> None:
    """Raises unless it is time for the next round, or for the end."""
    _need_phase(state, Phase.RUNNING)
    if state.paused:
        raise UntimelyError("The tournament is paused.")
    waiting = [t.number for r in state.rounds[-1:] for t in r.tables if t.placings is None]
    if waiting:
        others = f" and {len(waiting) - 1} more" if len(waiting) > 1 else ""
        raise UntimelyError(
            f"Round {len(state.rounds)} still waits for table {waiting[0]}{others}."
        )


def _check_next_step(state: State, event: log.TournamentEvent) -> None:
    if event.actor_id:
        _need_judge(state, event)
    check_round_is_over(state)
    if event.HasField("paired") != (len(contenders(state)) >= 2):
        raise UntimelyError("A tournament ends exactly when it has no round left to play.")


def _check_game_ended(state: State, ended: log.TournamentEvent.GameEnded) -> None:
    table = _table_playing(state, ended.table, ended.game_id)
    if ended.placings:
        _check_placings(table, ended.placings)


def _check_ruling(state: State, ruling: log.Ruling) -> None:
    match ruling.WhichOneof("kind"):
        case "admit":
            _check_admit(state, ruling.admit)
        case "drop":
            _check_drop(state, ruling.drop)
        case "disqualify":
            _need_phase(state, *_OPEN, Phase.FINISHED)
            _need_status(state, ruling.disqualify, *(set(Status) - {Status.DISQUALIFIED}))
        case "pause" | "resume":
            _need_phase(state, Phase.RUNNING)
            if state.paused == ruling.HasField("pause"):
                raise UntimelyError(
                    f"The tournament is {'already' if state.paused else 'not'} paused."
                )
        case "add_time":
            table = _table_in_play(state, ruling.add_time.table)
            if state.settings.game.time_control.HasField("untimed"):
                raise InvalidError("This tournament's games have no clocks.")
            if ruling.add_time.entrant not in (0, *table.entrants):
                raise InvalidError(f"Entrant {ruling.add_time.entrant} is not at that table.")
            if not 1 <= ruling.add_time.seconds <= _MAX_ADDED_SECONDS:
                raise InvalidError("Add from 1 second to 6 hours.")
        case "replay":
            _need_phase(state, *_PLAYED)
            state.round(ruling.replay.round).table(ruling.replay.table)
            if ruling.replay.round != len(state.rounds):
                raise UntimelyError("An earlier round can't be replayed, but it can be overruled.")
        case "set_result":
            _need_phase(state, *_PLAYED)
            result = ruling.set_result
            _check_placings(state.round(result.round).table(result.table), result.placings)
        case "issue_code":
            _need_phase(state, *_OPEN)
            state.entrant(ruling.issue_code)
        case "cancel":
            _need_phase(state, *_OPEN)
        case _:
            raise InvalidError("Say what the ruling is.")


def _check_admit(state: State, admit: log.Ruling.Admit) -> None:
    _need_phase(state, *_OPEN)
    if state.cut:
        raise UntimelyError("Nobody can join a knockout that has begun.")
    if state.phase is Phase.RUNNING and len(state.playing()) >= MAX_PLAYERS:
        raise UntimelyError(f"The field is full at {MAX_PLAYERS:,} players.")
    if not admit.entrant:
        _check_newcomers(state, [admit.newcomer])
    elif state.phase is Phase.REGISTRATION:
        _need_status(state, admit.entrant, Status.DROPPED)
    else:
        _need_status(state, admit.entrant, Status.WAITING, Status.ABSENT, Status.DROPPED)


def _check_drop(state: State, number: int) -> None:
    _need_phase(state, *_OPEN)
    _need_status(state, number, Status.PLAYING, Status.WAITING, Status.ABSENT)


def _check_placings(table: Table, placings: Sequence[log.Placing]) -> None:
    if sorted(placing.entrant for placing in placings) != sorted(table.entrants):
        entrants = ", ".join(map(str, table.entrants))
        raise InvalidError(f"Give one place to each entrant at table {table.number}: {entrants}.")
    ranks = sorted(placing.rank for placing in placings if placing.rank)
    if any(rank != ranks.index(rank) + 1 for rank in ranks):
        raise InvalidError("A place is one more than the number of players ahead, as in 1, 1, 3.")
    if any(placing.score > _MAX_SCORE for placing in placings):
        raise InvalidError(f"A score is at most {_MAX_SCORE:,}.")


def _table_in_play(state: State, number: int) -> Table:
    _need_phase(state, Phase.RUNNING)
    table = state.round(len(state.rounds)).table(number)
    if state.settings.cardboard or not table.is_playing:
        raise UntimelyError(f"No game is running at table {number}.")
    return table


def _table_playing(state: State, number: int, game_id: str) -> Table:
    table = _table_in_play(state, number)
    if game_id != state.game_id(table):
        raise InvalidError(f"Game {game_id} is not the game at table {table.number}.")
    return table


def _need_judge(state: State, event: log.TournamentEvent) -> None:
    if not event.by_admin and not state.is_judge(event.actor_id):
        raise ForbiddenError("Only the organiser or a judge may do that.")


def _need_self_or_judge(state: State, event: log.TournamentEvent, number: int) -> None:
    own = state.by_player_id.get(event.actor_id)
    if own is None or own.number != number:
        _need_judge(state, event)


def _need_phase(state: State, *phases: Phase) -> None:
    if state.phase not in phases:
        raise UntimelyError(f"The tournament {_PHASE_WORDS[state.phase]}.")


def _need_status(state: State, number: int, *statuses: Status) -> None:
    status = state.entrant(number).status
    if status not in statuses:
        raise UntimelyError(f"That can't be done while entrant {number} is {status.name.lower()}.")
