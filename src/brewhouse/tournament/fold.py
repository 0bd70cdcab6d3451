"""Applies an event that has passed `checks` to the state."""

from dataclasses import replace

from brewhouse.tournament import field, judging, tables
from brewhouse.tournament.errors import UnknownVersionError
from brewhouse.tournament.pairing import PAIRING_VERSION
from brewhouse.tournament.pairing.layout import MAX_PLAYERS
from brewhouse.tournament.rounds import next_is_knockout, next_lineup, scheduled_for
from brewhouse.tournament.state import FORMAT_VERSION, Change, Phase, Round, State, Status
from brewhouse.v1 import tournament_log_pb2 as log


def evolve(state: State, event: log.TournamentEvent) -> None:
    kind = event.WhichOneof("kind")
    if kind is None or (kind == "ruling" and not event.ruling.WhichOneof("kind")):
        raise UnknownVersionError
    if kind == "created":
        check_versions(event.created)
    state.version, state.time_ms = event.version, event.time_ms
    state.changes[event.version] = Change(
        phase=state.phase,
        paused=state.paused,
        held=state.held,
        settings=state.settings,
        seating=state.seating,
    )
    _apply(state, event)
    if event.request_digest:
        state.requests[event.actor_id, event.request_digest] = event


def check_versions(created: log.TournamentEvent.Created) -> None:
    known_format = 1 <= created.format_version <= FORMAT_VERSION
    if not (known_format and 1 <= created.pairing_version <= PAIRING_VERSION):
        raise UnknownVersionError


def _apply(state: State, event: log.TournamentEvent) -> None:
    match event.WhichOneof("kind"):
        case "created":
            _create(state, event)
        case "updated":
            _update(state, event.updated)
        case "judges_named":
            state.judge_ids = list(event.judges_named.player_ids)
        case "organisers_named":
            state.co_organiser_ids = list(event.organisers_named.player_ids)
        case "invited":
            state.invited_ids.update(event.invited.player_ids)
        case "entered":
            _enter(state, event)
        case "check_in_opened":
            state.check_in_opened = True
        case "checked_in":
            _check_in(state, event)
        case "withdrew":
            field.remove(state, event.withdrew, Status.DROPPED)
            judging.note_tables_of(state, event.withdrew)
        case "start_missed":
            state.start_missed = True
        case "started":
            field.start(state, event.started.seed)
            state.held = event.started.held
        case "paired":
            _pair(state, event.paired)
        case "game_ended":
            tables.count_game(state, event.game_ended)
        case "rewound":
            state.rewound.add(event.rewound.game_id)
            tables.put(state, tables.replayed(state, state.rounds[-1].table(event.rewound.table)))
        case "time_called":
            tables.call_time(state, event.time_called.tables)
        case "ruling":
            judging.apply_ruling(state, event.ruling)
            state.rulings.append(event)
        case "finished":
            state.phase = Phase.FINISHED


def _create(state: State, event: log.TournamentEvent) -> None:
    created = event.created
    state.id, state.settings = created.tournament_id, created.settings
    state.format_version, state.pairing_version = created.format_version, created.pairing_version
    state.name_digest, state.description_digest = created.name_digest, created.description_digest
    state.organiser_id, state.create_time_ms = event.actor_id, event.time_ms
    state.app_id = event.actor_id if created.by_app else ""


def _update(state: State, updated: log.TournamentEvent.Updated) -> None:
    old, new = state.settings, updated.settings
    state.name_digest, state.description_digest = updated.name_digest, updated.description_digest
    state.settings = new
    if (old.start_time_ms, old.check_in_seconds) != (new.start_time_ms, new.check_in_seconds):
        state.start_missed = False
        # Those who checked in for another evening must do so again.
        if new.check_in_seconds and state.time_ms < new.start_time_ms - new.check_in_seconds * 1000:
            state.check_in_opened = False
            for entrant in state.entrants:
                entrant.checked_in = False
    field.give_places(state)
    if new.table_size == 2:
        # A round robin goes on as it began. Any other schedule would change from its first round.
        state.planned_rounds = max(state.planned_rounds, new.rounds)
    judging.reopen_if_unfinished(state)


def _enter(state: State, event: log.TournamentEvent) -> None:
    for newcomer in event.entered.newcomers:
        entrant = field.enter(state, newcomer)
        if newcomer.from_roster:
            continue
        entrant.unasked = newcomer.player_id != event.actor_id
        if entrant.unasked and state.phase is Phase.RUNNING:
            field.let_in(state, entrant.number)
        elif not entrant.unasked and field.may_come_late(state, entrant):
            field.let_in(state, entrant.number)
            entrant.checked_in = True
        elif not entrant.unasked and state.check_in_opened:
            entrant.checked_in = True
    field.give_places(state)


def _check_in(state: State, event: log.TournamentEvent) -> None:
    entrant = state.entrant(event.checked_in)
    by_themselves = event.actor_id == entrant.player_id
    entrant.checked_in, entrant.unasked = True, entrant.unasked and not by_themselves
    if entrant.status is Status.PLAYING or state.phase is not Phase.RUNNING:
        return
    vouched_for = not by_themselves and state.format_version > 1 and not state.in_knockout
    if (vouched_for and len(state.playing()) < MAX_PLAYERS) or field.may_come_late(state, entrant):
        field.let_in(state, entrant.number)


def _pair(state: State, paired: log.TournamentEvent.Paired) -> None:
    round_ = Round(len(state.rounds) + 1, state.version, [], list(paired.byes))
    state.starters, state.planned_rounds = scheduled_for(state)
    if next_is_knockout(state):
        round_.lineup, round_.out = next_lineup(state), state.out_of_the_field()
    for_third = set(round_.lineup.for_third if round_.lineup else ())
    for number, seats in enumerate(paired.tables, 1):
        table = tables.new_table(state, (round_.number, number), seats.entrants)
        round_.tables.append(replace(table, for_third=set(seats.entrants) == for_third))
        state.change.tables[table.place] = None
    state.rounds.append(round_)
    state.held, state.seating, state.change.round = False, None, round_
    field.mark_eliminated(state)
