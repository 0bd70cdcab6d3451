"""A tournament's state as the public messages that describe it."""

from collections.abc import Iterator
from itertools import chain
from typing import cast

from brewhouse.tournament import agenda, knockout
from brewhouse.tournament.notes import Texts, name_of
from brewhouse.tournament.pairing.layout import MAX_PLAYERS, Pairing
from brewhouse.tournament.rounds import contenders, next_is_knockout, next_lineup
from brewhouse.tournament.settings import POINT, earned, full_league_rounds
from brewhouse.tournament.standings import Line, bye_points, standings
from brewhouse.tournament.state import HOPEFUL, IN_THE_FIELD, Lineup, Phase, Round, State, Table
from brewhouse.v1 import tournament_view_pb2 as view
from brewhouse.v1.tournament_log_pb2 import TOURNAMENT_FORMAT_LEAGUE


def summary(state: State, texts: Texts) -> view.Tournament:
    player_count = sum(entrant.status in IN_THE_FIELD for entrant in state.entrants)
    next_round_ms, before = agenda.next_round_time_ms(state), state.phase is Phase.REGISTRATION
    hopeful = sum(entrant.status in HOPEFUL for entrant in state.entrants)
    return view.Tournament(
        id=state.id,
        version=state.version,
        name=texts.get(state.name_digest, ""),
        phase=cast("view.TournamentPhase.ValueType", state.phase),
        settings=state.settings,
        organiser_id=state.organiser_id,
        judge_ids=state.judge_ids,
        paused=state.paused,
        create_time_ms=state.create_time_ms,
        player_count=player_count,
        round_number=len(state.rounds),
        next_round_time_ms=next_round_ms or 0,
        description=texts.get(state.description_digest, ""),
        co_organiser_ids=state.co_organiser_ids,
        app_id=state.app_id,
        round_end_time_ms=min((one.end_time_ms for one in agenda.timed_tables(state)), default=0),
        awaits_judge=agenda.is_between_rounds(state) and next_round_ms is None,
        check_in_open=state.check_in_open,
        unchecked_count=hopeful - agenda.count_present(state) if before else 0,
        advice=_advice(state, player_count),
        finishing_early=state.finishing_early,
    )


def _advice(state: State, player_count: int) -> Iterator[str]:
    settings = state.settings
    if state.phase is Phase.REGISTRATION and state.start_missed:
        yield "Too few players were there at the start time. Start it by hand, or set a new time."
    if settings.format == TOURNAMENT_FORMAT_LEAGUE and state.phase <= Phase.RUNNING:
        expects_cap = state.phase is Phase.REGISTRATION and settings.max_players < MAX_PLAYERS
        players = settings.max_players if expects_cap else player_count
        if (full := full_league_rounds(players, settings.table_size)) > settings.rounds:
            yield (
                f"A full league of {players} players at tables of {settings.table_size} takes "
                f"{full} rounds, and this one has {settings.rounds}."
            )


def with_standings(state: State, texts: Texts) -> view.Tournament:
    tournament = summary(state, texts)
    lines = standings(state)
    ranked = {line.entrant.number for line in lines}
    others = [Line(state.entrant(number)) for number in state.line if number not in ranked]
    others.sort(key=lambda line: line.entrant.status)
    tournament.entrants.extend(_entrant(line, texts) for line in (*lines, *others))
    return tournament


def round_view(state: State, round_: Round, texts: Texts) -> view.TournamentRound:
    shown = view.TournamentRound(number=round_.number, knockout=round_.knockout)
    for table in round_.tables:
        shown.tables.append(_table(state, table, texts, scored=not round_.knockout))
    for number in round_.byes:
        shown.byes.append(_seat(state, number, texts))
        shown.byes[-1].points = bye_points(state, round_, number)
    return shown


def planned_round(state: State, number: int, plan: Pairing, texts: Texts) -> view.TournamentRound:
    shown = view.TournamentRound(
        number=number, planned=True, knockout=number > state.settings.rounds
    )
    for at, table in enumerate(plan.tables, 1):
        shown.tables.add(number=at, seats=[_seat(state, entrant, texts) for entrant in table])
    shown.byes.extend(_seat(state, entrant, texts) for entrant in plan.byes)
    return shown


def bracket(state: State, texts: Texts) -> view.Bracket | None:
    """None until the knockout's field is known."""
    lineups = {one.lineup.stage: (one.lineup, one) for one in state.rounds if one.lineup}
    coming: dict[int, Lineup] = {}
    if agenda.is_between_rounds(state) and next_is_knockout(state) and len(contenders(state)) > 1:
        lineup = next_lineup(state)
        coming[lineup.stage] = lineup
    size = len(state.cut or (coming[0].entrants if coming else ()))
    if not size or state.pairing_version == 1:
        return None
    stages, shown = knockout.stages_of(state, size), view.Bracket()
    holders: dict[int, int] = {}
    playing = set(state.playing())
    for number, stage in enumerate(_in_drawing_order(stages)):
        known, round_ = lineups.get(number) or (coming.get(number), None)
        waiting = stages[number - 1].byes if number else ()
        still_in = {n: holders[n] for n in waiting if holders.get(n) in playing}
        holders = known.holders if known else still_in
        groups = [[holders.get(line, 0) for line in lines] for lines in stage]
        matches = shown.stages.add().matches
        played = {n: table for table in (round_.tables if round_ else ()) for n in table.entrants}
        matches.extend(_match(state, group, played, texts) for group in groups)
        if state.settings.third_place and number == len(stages) - 1 and size > 3:
            matches.append(
                _match(state, list((known and known.for_third) or (0, 0)), played, texts)
            )
            matches[-1].for_third = True
    return shown


def _in_drawing_order(stages: tuple[Pairing, ...]) -> list[list[list[int]]]:
    ordered = [stages[-1].tables]
    for stage in reversed(stages[:-1]):
        position = {line: at for at, line in enumerate(chain(*ordered[0]))}
        keyed = ((position.get(lines[0], len(position)), lines) for lines in stage.tables)
        ordered.insert(0, [lines for _, lines in sorted(keyed)])
    return ordered


def _match(
    state: State, group: list[int], played: dict[int, Table], texts: Texts
) -> view.Bracket.Match:
    if table := played.get(max(group)):
        seats = _table(state, table, texts, scored=False).seats
        return view.Bracket.Match(seats=seats, round=table.round, table=table.number)
    empty = view.TournamentRound.Seat()
    return view.Bracket.Match(seats=[_seat(state, n, texts) if n else empty for n in group])


def _entrant(line: Line, texts: Texts) -> view.Entrant:
    entrant = line.entrant
    name = name_of(entrant, texts)
    return view.Entrant(
        number=entrant.number,
        player_id=entrant.player_id,
        name=name,
        status=cast("view.EntrantStatus.ValueType", entrant.status),
        checked_in=entrant.checked_in,
        # Only a deleted account has no name.
        rating=entrant.rating if name else None,
        rank=line.rank,
        points=line.points / POINT,
        opponents_points=float(line.opponents_points / POINT),
        wins=line.wins,
        total_score=line.total_score,
        knockout_round=line.knockout_round,
    )


def _table(state: State, table: Table, texts: Texts, *, scored: bool) -> view.TournamentRound.Table:
    shown = view.TournamentRound.Table(
        number=table.number,
        game_id=table.game_id,
        seats=[_seat(state, number, texts) for number in table.entrants],
        finished=table.placings is not None,
        ruled=table.ruled,
        needs_ruling=table.needs_ruling,
        voided_game_ids=[
            one for one in state.attempts.get(table.place, ()) if one not in table.game_ids
        ],
        game_ids=table.game_ids,
        end_time_ms=table.end_time_ms,
        time_called=table.time_called,
        for_third=table.for_third,
    )
    for game_id in table.game_ids if table.length > 1 else ():
        for placing in state.counted.get(game_id, ()):
            shown.seats[table.entrants.index(placing.entrant)].game_wins += placing.rank == 1
    if table.placings:
        points = earned(state.settings, [placing.rank for placing in table.placings])
        for seat, placing, share in zip(shown.seats, table.placings, points, strict=True):
            seat.rank, seat.score, seat.forfeited = placing.rank, placing.score, not placing.rank
            seat.points = share / POINT if scored else 0
    return shown


def _seat(state: State, number: int, texts: Texts) -> view.TournamentRound.Seat:
    entrant = state.entrant(number)
    return view.TournamentRound.Seat(
        entrant=number, player_id=entrant.player_id, name=name_of(entrant, texts)
    )
