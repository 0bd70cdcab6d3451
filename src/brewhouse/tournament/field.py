"""How entrants come into the field, and leave it. Part of the fold."""

from copy import copy

from brewhouse.tournament.pairing.draws import Draws
from brewhouse.tournament.state import HOPEFUL, IN_THE_FIELD, Entrant, Phase, State, Status
from brewhouse.v1 import tournament_log_pb2 as log


def changing(state: State, number: int) -> Entrant:
    """The entrant, once the entry's change has what they were."""
    entrant = state.entrant(number)
    if number not in state.change.entrants:
        state.change.entrants[number] = copy(entrant)
    return entrant


def enter(state: State, newcomer: log.Newcomer) -> Entrant:
    entrant = state.by_player_id.get(newcomer.player_id)
    if entrant is None:
        rating = newcomer.rating if newcomer.HasField("rating") else None
        entrant = Entrant(len(state.entrants) + 1, newcomer.player_id, rating, newcomer.from_roster)
        state.entrants.append(entrant)
        state.by_player_id[entrant.player_id] = entrant
        state.line.append(entrant.number)
    else:
        send_to_the_back(state, entrant.number)
    entrant.name_digests += (newcomer.name_digest,)
    entrant.registrations += 1
    return entrant


def send_to_the_back(state: State, number: int) -> None:
    state.line.remove(number)
    state.line.append(number)
    entrant = changing(state, number)
    entrant.status, entrant.beyond_cap = Status.WAITING, False


def give_places(state: State) -> None:
    """Until the start, places go to the head of the line."""
    if state.phase is Phase.REGISTRATION:
        room = state.settings.max_players
        for number in state.line:
            if (entrant := state.entrants[number - 1]).status in HOPEFUL:
                status = Status.PLAYING if room > 0 or entrant.beyond_cap else Status.WAITING
                room -= 1
                if status is not entrant.status:
                    changing(state, number).status = status


def remove(state: State, number: int, status: Status) -> None:
    entrant = changing(state, number)
    entrant.status, entrant.no_show = status, False
    give_places(state)


def let_in(state: State, number: int) -> None:
    """Gives a place, whatever the cap."""
    entrant = changing(state, number)
    entrant.status, entrant.no_show = Status.PLAYING, False
    if state.phase is Phase.REGISTRATION:
        entrant.beyond_cap = True
    elif number not in state.seeds:
        state.seeds.append(number)
        if not state.rounds and state.format_version > 1:
            seed_field(state)


def may_come_late(state: State, entrant: Entrant) -> bool:
    """Whether being here is enough to get them into the next round."""
    settings, played = state.settings, len(state.rounds)
    if state.phase is not Phase.RUNNING or played >= settings.rounds or state.finishing_early:
        return False
    in_time = 0 < settings.late_entry_rounds >= played
    return entrant.no_show or (in_time and len(state.playing()) < settings.max_players)


def start(state: State, seed: bytes) -> None:
    for entrant in state.entrants:
        missing = state.settings.check_in_required and not entrant.checked_in
        if missing and entrant.status in HOPEFUL:
            changing(state, entrant.number).status = Status.ABSENT
    give_places(state)
    state.phase, state.seed = Phase.RUNNING, seed
    seed_field(state)


def seed_field(state: State) -> None:
    state.starters, state.planned_rounds = state.playing(), state.settings.rounds
    drawn = map(state.entrant, Draws(state.seed, "seeding").shuffled(state.starters))
    by_rating = sorted(drawn, key=lambda entrant: (entrant.rating is None, -(entrant.rating or 0)))
    state.seeds = [entrant.number for entrant in by_rating]


def mark_eliminated(state: State) -> None:
    left_in = set(state.rounds[-1].entrants) if state.in_knockout else None
    for entrant in state.entrants:
        if entrant.status in IN_THE_FIELD:
            beaten = left_in is not None and entrant.number not in left_in
            entrant.status = Status.ELIMINATED if beaten else Status.PLAYING
