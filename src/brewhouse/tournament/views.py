"""A tournament's state as the public messages that describe it."""

from typing import cast

from brewhouse.tournament.notes import Texts, name_of
from brewhouse.tournament.pairing.layout import Pairing
from brewhouse.tournament.rounds import next_step_time_ms
from brewhouse.tournament.settings import POINT, earned
from brewhouse.tournament.standings import Line, standings
from brewhouse.tournament.state import Round, State, Status, Table
from brewhouse.v1 import tournament_view_pb2 as view


def summary(state: State, texts: Texts) -> view.Tournament:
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
        player_count=sum(e.status in (Status.PLAYING, Status.ELIMINATED) for e in state.entrants),
        round_number=len(state.rounds),
        next_round_time_ms=next_step_time_ms(state) or 0,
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
        shown.byes[-1].points = 0 if round_.knockout else state.settings.bye_points
    return shown


def planned_round(state: State, number: int, plan: Pairing, texts: Texts) -> view.TournamentRound:
    shown = view.TournamentRound(number=number, planned=True)
    for at, table in enumerate(plan.tables, 1):
        shown.tables.add(number=at, seats=[_seat(state, entrant, texts) for entrant in table])
    shown.byes.extend(_seat(state, entrant, texts) for entrant in plan.byes)
    return shown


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
        game_id=state.game_id(table),
        seats=[_seat(state, number, texts) for number in table.entrants],
        finished=table.placings is not None,
        ruled=table.ruled,
        needs_ruling=table.game_ended and table.placings is None,
        voided_game_ids=state.game_ids(table)[:-1],
    )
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
