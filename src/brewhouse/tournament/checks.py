"""Which event may come next. The service asks before it appends, and the verifier asks again."""

import math

from brewhouse.tournament.agenda import Step, count_present, next_due, overdue_tables
from brewhouse.tournament.corrections import check_carried_through
from brewhouse.tournament.errors import ForbiddenError, InvalidError, UntimelyError
from brewhouse.tournament.fold import check_versions
from brewhouse.tournament.needs import (
    MAX_ENTRANTS,
    OPEN,
    check_drop,
    check_newcomers,
    check_placings,
    need_judge,
    need_organiser,
    need_phase,
    need_room_in_the_field,
    need_self_or_judge,
    need_status,
    table_in_play,
)
from brewhouse.tournament.rounds import contenders
from brewhouse.tournament.ruling_checks import check_ruling
from brewhouse.tournament.settings import completed
from brewhouse.tournament.state import EXPECTED, HOPEFUL, Phase, State, Status, Table
from brewhouse.tournament.updates import check_update
from brewhouse.v1 import tournament_log_pb2 as log

_MAX_JUDGES = 50
_MAX_REGISTRATIONS = 5


def check(state: State, event: log.TournamentEvent, *, recorded: bool = False) -> None:
    """Raises a `TournamentError` unless the event may follow. It doesn't repeat the pairing.

    A `recorded` event of format 1 may contradict a knockout, since release 0.1.0 allowed that.
    """
    kind = event.WhichOneof("kind")
    if (kind == "created") != (state.version == 0):
        raise InvalidError("A tournament is created once, by its first entry.")
    match kind:
        case "created":
            check_versions(event.created)
            if completed(event.created.settings) != event.created.settings:
                raise InvalidError("The settings are incomplete.")
        case "updated":
            need_organiser(state, event)
            check_update(state, event.updated.settings)
        case "judges_named" | "organisers_named":
            need_organiser(state, event)
            if (
                kind == "organisers_named"
                and not event.by_admin
                and event.actor_id != state.organiser_id
            ):
                raise ForbiddenError("Only the organiser may name co-organisers.")
            if len(getattr(event, kind).player_ids) > _MAX_JUDGES:
                raise InvalidError(f"Name at most {_MAX_JUDGES} judges, and as many co-organisers.")
        case "check_in_opened":
            _need_due(state, event, Step.OPEN_CHECK_IN)
        case "start_missed":
            _need_due(state, event, Step.MISS_START)
        case "time_called":
            _need_due(state, event, Step.CALL_TIME)
            if list(event.time_called.tables) != overdue_tables(state, event.time_ms):
                raise InvalidError("Time is called at every table whose time is up, and no other.")
        case "invited":
            need_judge(state, event)
            need_phase(state, *OPEN)
            if len(state.invited_ids.union(event.invited.player_ids)) > MAX_ENTRANTS:
                raise InvalidError(f"A tournament invites at most {MAX_ENTRANTS:,} players.")
        case "entered":
            _check_entered(state, event)
        case "checked_in":
            need_self_or_judge(state, event, event.checked_in)
            need_phase(state, *OPEN)
            need_status(state, event.checked_in, *EXPECTED)
            if not (state.check_in_open or event.by_admin or state.is_judge(event.actor_id)):
                minutes = math.ceil(state.settings.check_in_seconds / 60)
                raise UntimelyError(f"Check-in opens {minutes} min before the start.")
        case "withdrew":
            if state.entrant(event.withdrew).player_id != event.actor_id:
                raise ForbiddenError("Only a player can withdraw themselves.")
            check_drop(state, event.withdrew)
        case "started":
            _check_start(state, event)
        case "paired" | "finished":
            _check_next_step(state, event)
        case "game_ended":
            _check_game_ended(state, event.game_ended)
        case "rewound":
            _table_playing(state, event.rewound.table, event.rewound.game_id)
        case "ruling":
            need_judge(state, event)
            if not event.reason_digest:
                raise InvalidError("Every ruling needs a reason.")
            check_ruling(state, event.ruling)
            if not (recorded and state.format_version == 1):
                check_carried_through(state, event)


def _need_due(state: State, event: log.TournamentEvent, step: Step) -> None:
    due = next_due(state)
    if event.actor_id or due is None or due.step is not step or due.time_ms > event.time_ms:
        raise UntimelyError("The time for that has not come.")


def _check_entered(state: State, event: log.TournamentEvent) -> None:
    newcomers = event.entered.newcomers
    if all(newcomer.from_roster for newcomer in newcomers):
        need_judge(state, event)
        need_phase(state, Phase.REGISTRATION)
        check_newcomers(state, newcomers)
        return
    need_phase(state, *OPEN)
    if [newcomer.player_id for newcomer in newcomers] != [event.actor_id]:
        need_judge(state, event)
        need_room_in_the_field(state)
        check_newcomers(state, newcomers)
        return
    entrant = state.by_player_id.get(event.actor_id)
    if entrant is None:
        if state.settings.invitation_only and event.actor_id not in state.invited_ids:
            raise ForbiddenError("This tournament is by invitation only.")
        check_newcomers(state, newcomers)
        return
    need_status(state, entrant.number, Status.DROPPED)
    if state.phase is Phase.RUNNING or entrant.registrations >= _MAX_REGISTRATIONS:
        raise UntimelyError("You have left this tournament, and only a judge can bring you back.")


def _check_start(state: State, event: log.TournamentEvent) -> None:
    if event.actor_id:
        need_judge(state, event)
    else:
        _need_due(state, event, Step.START)
    need_phase(state, Phase.REGISTRATION)
    if sum(entrant.status in HOPEFUL for entrant in state.entrants) < 2:
        raise UntimelyError("A tournament needs at least two players.")
    if count_present(state) < 2:
        raise UntimelyError("At least two players must have checked in.")


def check_round_is_over(state: State) -> None:
    """Raises unless it is time for the next round, or for the end."""
    need_phase(state, Phase.RUNNING)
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
        need_judge(state, event)
    check_round_is_over(state)
    if event.HasField("paired") != (len(contenders(state)) >= 2):
        raise UntimelyError("A tournament ends exactly when it has no round left to play.")


def _check_game_ended(state: State, ended: log.TournamentEvent.GameEnded) -> None:
    table = _table_playing(state, ended.table, ended.game_id)
    if ended.placings:
        check_placings(table, ended.placings)


def _table_playing(state: State, number: int, game_id: str) -> Table:
    table = table_in_play(state, number)
    if game_id != table.game_id:
        raise InvalidError(f"Game {game_id} is not the game at table {table.number}.")
    return table
