"""How tables get their games and their results. Part of the fold."""

from collections.abc import Iterable
from dataclasses import replace

from brewhouse.ids import derived_id
from brewhouse.tournament import field
from brewhouse.tournament.series import series_result
from brewhouse.tournament.state import Game, Phase, Place, State, Status, Table
from brewhouse.v1 import tournament_log_pb2 as log


def new_table(state: State, place: Place, entrants: Iterable[int]) -> Table:
    length = state.settings.games_per_series or 1
    return afresh(state, Table(*place, list(entrants), state.version, length))


def afresh(state: State, table: Table) -> Table:
    """With one more game, and the whole of a round's time."""
    limit_ms = state.settings.round_seconds * 1000
    # The end of a pause adds the whole of its length.
    from_ms = state.pause_time_ms if state.paused else state.time_ms
    timed = replace(table, end_time_ms=limit_ms and from_ms + limit_ms, time_called=False)
    return _with_another_game(state, timed)


def replayed(state: State, table: Table) -> Table:
    return afresh(state, replace(table, game_ids=table.game_ids[:-1]))


def put(state: State, table: Table) -> None:
    """Replaces the table at its place."""
    old = state.table_at(table.place)
    note_change(state, table.place, old, table)
    state.round(table.round).tables[table.number - 1] = table
    if table.placings is None:
        state.phase = Phase.RUNNING
    elif old is None or old.placings is None:
        state.last_result_time_ms = state.time_ms


def note_change(state: State, place: Place, old: Table | None, new: Table | None) -> None:
    """A no-show sits out until they check in, so that they earn no bye and hold up no table."""
    state.change.tables.setdefault(place, old)
    if state.format_version == 1 or state.round(place[0]).knockout:
        return
    missed, missing = _forfeits(old), _forfeits(new)
    is_news = place[0] == len(state.rounds) and not state.change.undid
    for number in sorted(missing - missed) if is_news else ():
        if state.entrant(number).status is Status.PLAYING:
            field.sit_out(state, number, place[0])
    for number in sorted(missed - missing):
        if state.entrant(number).missed_round == place[0]:
            field.restore(state, number, after_round=place[0])


def count_game(state: State, ended: log.TournamentEvent.GameEnded) -> None:
    table = state.rounds[-1].table(ended.table)
    state.counted[ended.game_id] = list(ended.placings)
    if not ended.placings:
        put(state, replace(table, game_ended=True))
    elif placings := series_result(table, [state.counted[each] for each in table.game_ids]):
        put(state, replace(table, game_ended=True, placings=in_seat_order(table, placings)))
    else:
        put(state, _with_another_game(state, table))


def in_seat_order(table: Table, placings: Iterable[log.Placing]) -> list[log.Placing]:
    return sorted(placings, key=lambda placing: table.entrants.index(placing.entrant))


def call_time(state: State, numbers: Iterable[int]) -> None:
    for number in numbers:
        put(state, replace(state.rounds[-1].table(number), time_called=True))


def extend(state: State, table: Table, milliseconds: int) -> None:
    put(state, replace(table, end_time_ms=table.end_time_ms and table.end_time_ms + milliseconds))


def _with_another_game(state: State, table: Table) -> Table:
    table = replace(
        table, opened_version=state.version, placings=None, ruled=False, game_ended=False
    )
    if state.settings.cardboard:
        return table
    earlier = state.attempts.get(table.place, ())
    # The same however often it is worked out, so that a table can't get two games.
    game_id = derived_id(f"tournament/{state.id}/{table.round}/{table.number}/{len(earlier) + 1}")
    first_seat = len(table.game_ids) % len(table.entrants) if state.pairing_version > 1 else None
    state.attempts[table.place] = (*earlier, game_id)
    state.games[game_id] = Game(
        game_id, *table.place, table.entrants, first_seat, state.settings.grace_seconds
    )
    return replace(table, game_ids=(*table.game_ids, game_id))


def _forfeits(table: Table | None) -> set[int]:
    return {each.entrant for each in (table and table.placings) or () if not each.rank}
