"""Who has reached each stage of a knockout."""

from collections.abc import Mapping
from functools import lru_cache

from brewhouse.tournament.pairing.history import History
from brewhouse.tournament.pairing.knockout import knockout_round
from brewhouse.tournament.pairing.layout import Pairing
from brewhouse.tournament.standings import finishing_order, qualifying_order
from brewhouse.tournament.state import Lineup, Round, State, Status

Out = Mapping[int, Status]


def stages_of(state: State, size: int) -> tuple[Pairing, ...]:
    return _stages(size, state.settings.table_size, state.settings.advancing)


@lru_cache(maxsize=16)
def _stages(size: int, table_size: int, advancing: int) -> tuple[Pairing, ...]:
    """The fixed bracket, as it goes if the better seeds always win. Its lines count from 0."""
    lines, history, stages = list(range(size)), History(table_size), []
    while len(lines) > 1:
        pairing = knockout_round(lines, history)
        history.record(*pairing)
        stages.append(Pairing([sorted(table) for table in pairing.tables], pairing.byes))
        if _is_final(pairing):
            break
        through = (line for table in stages[-1].tables for line in _onward(table, advancing))
        lines = sorted([*pairing.byes, *through])
    return tuple(stages)


def lineup_after(state: State, round_count: int, out: Out) -> Lineup:
    """Who plays the knockout round that follows so many complete rounds."""
    last = state.rounds[round_count - 1] if round_count else None
    if last is None or last.lineup is None:
        order = qualifying_order(state) if last else state.seeds
        best = [number for number in order if number not in out]
        return Lineup(0, dict(enumerate(best[: state.settings.top_cut] if last else best)))
    if state.pairing_version == 1:
        return _dealt_afresh(state, last, out)
    stages = stages_of(state, len(state.cut))
    lineup = _advanced(state, last, last.lineup, out)
    while len(lineup.holders) > 1 and not seated(lineup, stages[lineup.stage]):
        lineup = _advanced(state, None, lineup, out)
    return lineup


def seated(lineup: Lineup, stage: Pairing) -> list[list[int]]:
    """The stage's tables that have enough players. Anyone else walks over."""
    tables = ([lineup.holders[n] for n in lines if n in lineup.holders] for lines in stage.tables)
    return [table for table in tables if len(table) > 1]


def _advanced(state: State, round_: Round | None, lineup: Lineup, out: Out) -> Lineup:
    stages, seeds = stages_of(state, len(state.cut)), _seeds(state)
    stage = stages[lineup.stage]
    if _is_final(stage):
        return Lineup(lineup.stage, {})
    table_of = {n: table for table in (round_.tables if round_ else ()) for n in table.entrants}
    holders = {line: lineup.holders[line] for line in stage.byes if line in lineup.holders}
    beaten = []
    for lines in stage.tables:
        order = [lineup.holders[line] for line in lines if line in lineup.holders]
        if len(order) > 1:
            order = finishing_order(table_of[order[0]], seeds, out)
        onward = _onward(lines, state.settings.advancing)
        holders.update(zip(onward, order, strict=False))
        beaten += [number for number in order[len(onward) :] if number not in out]
    plays_for_third = state.settings.third_place and _is_final(stages[lineup.stage + 1])
    return Lineup(
        lineup.stage + 1,
        {line: number for line, number in holders.items() if number not in out},
        tuple(beaten) if plays_for_third and len(beaten) == 2 else (),
    )


def _dealt_afresh(state: State, last: Round, out: Out) -> Lineup:
    """Pairing version 1 has no bracket."""
    through, seeds = set(last.byes), _seeds(state)
    for table in last.tables if last.byes or len(last.tables) > 1 else ():
        places = len(_onward(table.entrants, state.settings.advancing))
        through.update(finishing_order(table, seeds, out)[:places])
    return Lineup(0, dict(enumerate(n for n in seeds if n in through and n not in out)))


def _seeds(state: State) -> dict[int, int]:
    return {number: seed for seed, number in enumerate(state.cut)}


def _onward(lines: list[int], advancing: int) -> list[int]:
    return lines[: min(advancing, len(lines) - 1)]


def _is_final(stage: Pairing) -> bool:
    return len(stage.tables) == 1 and not stage.byes
