"""Applies an event that has passed `checks` to the state."""

from collections.abc import Iterable

from brewhouse.tournament.checks import check_versions
from brewhouse.tournament.errors import UnknownVersionError
from brewhouse.tournament.pairing.draws import Draws
from brewhouse.tournament.rounds import contenders, next_is_knockout
from brewhouse.tournament.state import Entrant, Phase, Round, State, Status, Table
from brewhouse.v1 import tournament_log_pb2 as log


def evolve(state: State, event: log.TournamentEvent) -> None:
    match event.WhichOneof("kind"):
        case "created":
            _create(state, event)
        case "judges_named":
            state.judge_ids = list(event.judges_named.player_ids)
        case "invited":
            state.invited_ids.update(event.invited.player_ids)
        case "entered":
            for newcomer in event.entered.newcomers:
                _enter(state, newcomer)
            _give_places(state)
        case "checked_in":
            state.entrant(event.checked_in).checked_in = True
        case "withdrew":
            _remove(state, event.withdrew, Status.DROPPED)
        case "started":
            _start(state, event.started.seed)
        case "paired":
            _pair(state, event.paired, event.version)
        case "game_ended":
            table = state.rounds[-1].table(event.game_ended.table)
            table.game_ended = True
            state.counted[event.game_ended.game_id] = list(event.game_ended.placings)
            _settle(state, table, event.game_ended.placings, event.time_ms)
        case "rewound":
            state.rewound.add(event.rewound.game_id)
            _reopen(state, event.rewound.table, event.version)
        case "ruling":
            _rule(state, event)
            state.rulings.append(event)
        case "finished":
            state.phase = Phase.FINISHED
        case _:
            raise UnknownVersionError
    state.version, state.time_ms = event.version, event.time_ms
    if event.request_digest:
        state.requests[event.actor_id, event.request_digest] = event


def _create(state: State, event: log.TournamentEvent) -> None:
    created = event.created
    check_versions(created)
    state.id, state.settings = created.tournament_id, created.settings
    state.name_digest = created.name_digest
    state.organiser_id, state.create_time_ms = event.actor_id, event.time_ms


def _enter(state: State, newcomer: log.Newcomer) -> Entrant:
    entrant = state.by_player_id.get(newcomer.player_id)
    if entrant is None:
        rating = newcomer.rating if newcomer.HasField("rating") else None
        entrant = Entrant(len(state.entrants) + 1, newcomer.player_id, rating, newcomer.from_roster)
        state.entrants.append(entrant)
        state.by_player_id[entrant.player_id] = entrant
        state.line.append(entrant.number)
    else:
        _send_to_the_back(state, entrant)
    entrant.name_digests.append(newcomer.name_digest)
    return entrant


def _send_to_the_back(state: State, entrant: Entrant) -> None:
    state.line.remove(entrant.number)
    state.line.append(entrant.number)
    entrant.status = Status.WAITING


def _give_places(state: State) -> None:
    """Until the start, places go to the head of the line. After it, only a judge gives one."""
    if state.phase is Phase.REGISTRATION:
        hopeful = (Status.PLAYING, Status.WAITING)
        line = [entrant for entrant in map(state.entrant, state.line) if entrant.status in hopeful]
        for place, entrant in enumerate(line):
            entrant.status = hopeful[place >= state.settings.max_players]


def _remove(state: State, number: int, status: Status) -> None:
    state.entrant(number).status = status
    _give_places(state)


def _start(state: State, seed: bytes) -> None:
    for entrant in state.entrants:
        missing = state.settings.check_in_required and not entrant.checked_in
        if missing and entrant.status in (Status.PLAYING, Status.WAITING):
            entrant.status = Status.ABSENT
    _give_places(state)
    state.phase, state.seed, state.starters = Phase.RUNNING, seed, state.playing()
    drawn = map(state.entrant, Draws(seed, "seeding").shuffled(state.starters))
    by_rating = sorted(drawn, key=lambda entrant: (entrant.rating is None, -(entrant.rating or 0)))
    state.seeds = [entrant.number for entrant in by_rating]


def _pair(state: State, paired: log.TournamentEvent.Paired, version: int) -> None:
    number = len(state.rounds) + 1
    tables = [
        Table(number, at, list(seats.entrants), version)
        for at, seats in enumerate(paired.tables, 1)
    ]
    round_ = Round(number, version, tables, list(paired.byes), next_is_knockout(state))
    if round_.knockout:
        state.cut = state.cut or contenders(state)
        for beaten in set(state.playing()).difference(round_.entrants):
            state.entrant(beaten).status = Status.ELIMINATED
    state.rounds.append(round_)


def _settle(state: State, table: Table, placings: Iterable[log.Placing], time_ms: int) -> None:
    if table.placings is None:
        state.last_result_time_ms = time_ms
    table.placings = sorted(placings, key=lambda p: table.entrants.index(p.entrant)) or None


def _reopen(state: State, number: int, version: int) -> None:
    table = state.rounds[-1].table(number)
    table.attempt, table.opened_version = table.attempt + 1, version
    table.placings, table.ruled, table.game_ended = None, False, False
    state.phase = Phase.RUNNING


def _rule(state: State, event: log.TournamentEvent) -> None:
    ruling = event.ruling
    match ruling.WhichOneof("kind"):
        case "admit":
            _admit(state, ruling.admit)
        case "drop":
            _remove(state, ruling.drop, Status.DROPPED)
        case "disqualify":
            _remove(state, ruling.disqualify, Status.DISQUALIFIED)
        case "pause" | "resume":
            state.paused = ruling.HasField("pause")
        case "replay":
            _reopen(state, ruling.replay.table, event.version)
        case "set_result":
            table = state.round(ruling.set_result.round).table(ruling.set_result.table)
            table.ruled = True
            _settle(state, table, ruling.set_result.placings, event.time_ms)
        case "cancel":
            state.phase, state.paused = Phase.CANCELLED, False
        case "add_time" | "issue_code":
            pass
        case _:
            raise UnknownVersionError


def _admit(state: State, admit: log.Ruling.Admit) -> None:
    entrant = state.entrant(admit.entrant) if admit.entrant else _enter(state, admit.newcomer)
    entrant.checked_in = True
    if state.phase is Phase.REGISTRATION:
        _send_to_the_back(state, entrant)
        _give_places(state)
    else:
        entrant.status = Status.PLAYING
        if entrant.number not in state.seeds:
            state.seeds.append(entrant.number)
