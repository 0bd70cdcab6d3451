"""A league's whole schedule, made beforehand."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import combinations, cycle, islice

from brewhouse.tournament.pairing.designs import Round, design
from brewhouse.tournament.pairing.draws import Draws
from brewhouse.tournament.pairing.history import History
from brewhouse.tournament.pairing.layout import deal, refit, table_sizes
from brewhouse.tournament.pairing.league_search import LeagueSearch, Score
from brewhouse.tournament.pairing.sharing import holders
from brewhouse.tournament.pairing.starters import turned_rounds

MAX_ROUNDS = 2000

_STEPS = 25_000
_MOST_FOR_MORE_SEARCHES, _MOST_FOR_TURNING = 128, 64
# Beyond this many tables, seats turn with the round instead of being chosen table by table.
_MOST_TABLES_TO_ORDER = 20_000

Schedule = tuple[tuple[tuple[int, ...], ...], ...]
"""Rounds of tables of players numbered from 0. A player missing from a round has a bye."""


@lru_cache(maxsize=8)
def schedule(players: int, table_size: int, rounds: int) -> Schedule:
    """The fewest repeat meetings we can find, then the fairest share of short tables.

    It takes no seed: an event draws who gets which number, so it plays the schedule that prints.
    """
    return _with_rotated_seats(_meetings(players, table_size, rounds), table_size)


@lru_cache(maxsize=8)
def schedule_with_even_starts(players: int, table_size: int, rounds: int) -> Schedule:
    """The tables of `schedule`, seated so that no two players' starts differ by more than one."""
    if table_size == 2:
        return _with_alternating_seats(_round_robin(players, rounds), players)
    plan = _with_shared_seats(_meetings(players, table_size, rounds), players, table_size)
    starts = Counter(table[0] for tables in plan for table in tables)
    if max(starts.values()) - min(starts[player] for player in range(players)) <= 1:
        return plan
    return _with_shared_seats(_short_in_turn(players, table_size, rounds), players, table_size)


def repeat_meetings(plan: Schedule) -> int:
    """How many times two players meet who have met before."""
    tables = [sorted(table) for tables in plan for table in tables]
    pairs = [pair for table in tables for pair in combinations(table, 2)]
    return len(pairs) - len(set(pairs))


def _meetings(players: int, table_size: int, rounds: int) -> list[Round]:
    sizes = table_sizes(players, table_size)
    if table_size == 2:
        return _round_robin(players, rounds)
    if len(sizes) == 1:
        return [[[(r + 1 + p) % players for p in range(sizes[0])]] for r in range(rounds)]
    return _constructed_or_searched(players, table_size, rounds)


def _short_in_turn(players: int, table_size: int, rounds: int) -> list[Round]:
    """A last resort. Starts can always be even if short tables are, which a search may not find."""
    sizes = table_sizes(players, table_size)
    short_seats = sum(size for size in sizes if size < table_size)
    draws, turns, plan = Draws(b"", "short tables in turn"), cycle(range(players)), []
    for _ in range(rounds):
        short = list(islice(turns, short_seats))
        others = draws.shuffled(player for player in range(players) if player not in short)
        plan.append(deal([*others, *draws.shuffled(short)], sizes))
    return plan


def _round_robin(players: int, rounds: int) -> list[Round]:
    # In an odd field, whoever would meet the extra player has the bye.
    circle = cycle(design(players + players % 2, 2))
    return [
        [table for table in tables if players not in table] for tables in islice(circle, rounds)
    ]


def _constructed_or_searched(players: int, table_size: int, rounds: int) -> list[Round]:
    sizes = table_sizes(players, table_size)
    padded = islice(design(len(sizes) * table_size, table_size), rounds + table_size)
    known = _fitted(padded, sizes, table_size)[:rounds]
    everyone_meets = len(known) * (table_size - 1) == players - 1
    if players % table_size == 0 and (len(known) == rounds or everyone_meets):
        return list(islice(cycle(known), rounds))

    draws = Draws(b"", f"league of {players} at {table_size} over {rounds}")
    results: list[tuple[Score, list[Round]]] = []
    for start, repeat_weight in _starts(known, sizes, table_size, rounds, draws):
        drawn = [deal(draws.shuffled(range(players)), sizes) for _ in range(rounds - len(start))]
        search = LeagueSearch(start + drawn, players, table_size, draws)
        results.append(search.run(_STEPS, repeat_weight=repeat_weight))
        if results[-1][0] == (0, 0):
            break
    return min(results, key=lambda result: result[0])[1]


def _starts(
    known: list[Round], sizes: list[int], table_size: int, rounds: int, draws: Draws
) -> Iterator[tuple[list[Round], int]]:
    """Rounds for each search to begin with, and what a repeat weighs in it."""
    yield known, 2
    if sum(sizes) <= _MOST_FOR_MORE_SEARCHES:
        # A construction with rounds to spare is hard to improve on; one that falls short is a trap.
        yield from (([], 2), ([], 6), ([], 100))
    if sum(sizes) <= _MOST_FOR_TURNING and len(known) < rounds:
        turned = turned_rounds(len(sizes) * table_size, table_size, rounds, draws)
        if turned:
            yield _fitted(turned, sizes, table_size), 2


def _fitted(padded: Iterable[Round], sizes: list[int], table_size: int) -> list[Round]:
    """Rounds made for the next field that divides, without its extra players."""
    players = sum(sizes)
    drafts = [[[p for p in table if p < players] for table in tables] for tables in padded]
    # A round in which two of the extra players met has to be rearranged, so it is used last.
    drafts.sort(key=lambda tables: min(map(len, tables)) < table_size - 1)
    return [refit(tables, (), sizes) for tables in drafts]


def _with_rotated_seats(plan: list[Round], table_size: int) -> Schedule:
    if len(plan) * len(plan[0]) > _MOST_TABLES_TO_ORDER:
        return tuple(
            tuple((*table[r % len(table) :], *table[: r % len(table)]) for table in tables)
            for r, tables in enumerate(plan)
        )
    history, ordered = History(table_size), []
    for tables in plan:
        ordered.append(tuple(tuple(history.in_seat_order(table)) for table in tables))
        history.record(ordered[-1])
    return tuple(ordered)


def _with_alternating_seats(plan: list[Round], players: int) -> Schedule:
    """Berger's tables. Players move one table round the circle each round, so sides alternate.

    The first table's sides alternate by round instead. In an odd field it is the bye.
    """
    return tuple(
        tuple(
            (a, b) if (step or r + 1) % 2 else (b, a)
            for step, (a, b) in enumerate(tables, players % 2)
        )
        for r, tables in enumerate(plan)
    )


def _with_shared_seats(plan: list[Round], players: int, table_size: int) -> Schedule:
    """Shares out the first seat, then the second among the rest of each table, and so on."""
    tables = [table for tables in plan for table in tables]
    shared = 1 if len(tables) > _MOST_TABLES_TO_ORDER else min(players, table_size) - 1
    seated: list[tuple[int, ...]] = [()] * len(tables)
    waiting = [list(table) for table in tables]
    for _ in range(shared):
        for at, holder in enumerate(holders(waiting, players)):
            seated[at] += (holder,)
            waiting[at].remove(holder)
    each = len(plan[0])
    for at, rest in enumerate(waiting):
        turn = at // each % (len(rest) or 1)
        seated[at] += (*rest[turn:], *rest[:turn])
    return tuple(tuple(seated[at : at + each]) for at in range(0, len(seated), each))
