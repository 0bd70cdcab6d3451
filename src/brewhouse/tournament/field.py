"""How entrants come into the field, and leave it. Part of the fold."""

from copy import copy

from brewhouse.tournament.pairing.draws import Draws
from brewhouse.tournament.pairing.layout import MAX_PLAYERS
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
    entrant.status, entrant.missed_round = status, 0
    give_places(state)


def let_in(state: State, number: int) -> None:
    """Gives a place, whatever the cap."""
    entrant = changing(state, number)
    entrant.status, entrant.missed_round = Status.PLAYING, 0
    if state.phase is Phase.REGISTRATION:
        entrant.beyond_cap = True
    elif number not in state.seeds:
        state.change.seeded = True
        set_seeds(state, [*state.seeds, number])


def sit_out(state: State, number: int, missed_round: int) -> None:
    entrant = changing(state, number)
    entrant.status, entrant.checked_in, entrant.missed_round = Status.ABSENT, False, missed_round
    for round_ in state.rounds[missed_round:]:
        round_.out[number] = Status.ABSENT


def restore(state: State, number: int, *, after_round: int) -> None:
    """As if they had never been out, so a knockout that left them out no longer follows."""
    let_in(state, number)
    state.entrant(number).checked_in |= state.settings.check_in_required
    for round_ in state.rounds[after_round:]:
        round_.out.pop(number, None)
    if state.in_knockout:
        mark_eliminated(state)


def may_come_late(state: State, entrant: Entrant) -> bool:
    """Whether being here is enough to get them into the next round."""
    settings, played = state.settings, len(state.rounds)
    if state.phase is not Phase.RUNNING or played >= settings.rounds or state.finishing_early:
        return False
    in_time = 0 < settings.late_entry_rounds >= played
    if entrant.missed_round:
        return len(state.playing()) < MAX_PLAYERS
    return in_time and len(state.playing()) < settings.max_players


def start(state: State, seed: bytes) -> None:
    for entrant in state.entrants:
        missing = state.settings.check_in_required and not entrant.checked_in
        if missing and entrant.status in HOPEFUL:
            changing(state, entrant.number).status = Status.ABSENT
    give_places(state)
    state.phase, state.seed, state.starters = Phase.RUNNING, seed, state.playing()
    state.seeds = _by_rating(state, state.starters)


def set_seeds(state: State, numbers: list[int]) -> None:
    """Once a round has been paired, a latecomer is seeded last whatever their rating."""
    is_fixed = state.rounds or state.format_version == 1
    state.seeds = numbers if is_fixed else _by_rating(state, numbers)


def _by_rating(state: State, numbers: list[int]) -> list[int]:
    drawn = map(state.entrant, Draws(state.seed, "seeding").shuffled(sorted(numbers)))
    by_rating = sorted(drawn, key=lambda entrant: (entrant.rating is None, -(entrant.rating or 0)))
    return [entrant.number for entrant in by_rating]


def mark_eliminated(state: State) -> None:
    left_in = set(state.rounds[-1].entrants) if state.in_knockout else None
    for entrant in state.entrants:
        if entrant.status in IN_THE_FIELD:
            beaten = left_in is not None and entrant.number not in left_in
            entrant.status = Status.ELIMINATED if beaten else Status.PLAYING
