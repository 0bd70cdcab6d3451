"""Decides who sits with whom, among tickets that ask for the same kind of game."""

import math
from collections import OrderedDict, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from brewhouse.v1.game_setup_pb2 import BOT_LEVEL_UNSPECIFIED, BotLevel

PLAYER_COUNTS = (2, 3, 4)

_FIRST_WINDOW = 100
_WINDOW_DOUBLES_EVERY_MS = 10_000
_ANYONE_AFTER_MS = 45_000
# Ratings in one band count as equal, so that a search visits a few bands, not every ticket.
_BAND_WIDTH = 25

Blocks = Mapping[str, Collection[str]]
"""Whom each player has blocked."""


class Candidate(NamedTuple):
    """What a pass needs to know of a waiting ticket. A tuple, since it makes thousands."""

    ticket_id: str
    player_id: str
    player_counts: tuple[int, ...]
    queue_time_ms: int
    create_time_ms: int
    rating: int = 0
    """The same for every casual ticket, which leaves only the order of arrival."""
    bots_time_ms: float = math.inf
    """From when it accepts bots."""
    bot_level: BotLevel.ValueType = BOT_LEVEL_UNSPECIFIED


@dataclass(frozen=True, slots=True)
class Group:
    """One table's players, oldest first, and the number of bots that complete it."""

    candidates: tuple[Candidate, ...]
    bot_count: int = 0


def window(waited_ms: int) -> float:
    """How far from its own rating a ticket looks."""
    if waited_ms >= _ANYONE_AFTER_MS:
        return math.inf
    return _FIRST_WINDOW * math.pow(2, max(waited_ms, 0) / _WINDOW_DOUBLES_EVERY_MS)


def find_groups(
    candidates: Iterable[Candidate], blocks: Blocks, now_ms: int
) -> tuple[list[Group], list[Candidate]]:
    """Lets each ticket, oldest first, gather the largest table that it accepts.

    Bots are the last resort: they complete only tables that players alone could not. Returns the
    tables, and the tickets that go on waiting.
    """
    waiting = sorted(
        candidates, key=lambda candidate: (candidate.queue_time_ms, candidate.ticket_id)
    )
    search = _Search(waiting, blocks, now_ms)
    groups = list(search.full_tables())
    left = list(search.unseated())
    impatient = [candidate for candidate in left if candidate.bots_time_ms <= now_ms]
    groups += _Search(impatient, blocks, now_ms).tables_with_bots()
    return groups, [candidate for candidate in left if candidate.bots_time_ms > now_ms]


class _Search:
    """The tickets that are still free, by table size and then by band, oldest first."""

    def __init__(self, waiting: list[Candidate], blocks: Blocks, now_ms: int) -> None:
        self._waiting = waiting
        self._blocks = blocks
        self._now_ms = now_ms
        self._seated: set[str] = set()
        # A plain dict is slow to iterate once its front has been deleted.
        self._free: dict[int, dict[int, OrderedDict[str, Candidate]]] = {
            size: defaultdict(OrderedDict) for size in PLAYER_COUNTS
        }
        for candidate in waiting:
            for size in candidate.player_counts:
                self._free[size][_band(candidate)][candidate.ticket_id] = candidate
        bands = [band for by_band in self._free.values() for band in by_band]
        self._band_span = max(bands, default=0) - min(bands, default=0)

    def full_tables(self) -> Iterator[Group]:
        for first in self.unseated():
            for size in sorted(first.player_counts, reverse=True):
                table = self._gather(first, size, window(self._now_ms - first.create_time_ms))
                if len(table) == size:
                    yield self._seat(table, size)
                    break

    def tables_with_bots(self) -> Iterator[Group]:
        for first in self.unseated():
            tables = {size: self._gather(first, size, math.inf) for size in first.player_counts}
            most_people = max(tables, key=lambda size: (len(tables[size]), -size))
            yield self._seat(tables[most_people], most_people)

    def unseated(self) -> Iterator[Candidate]:
        return (candidate for candidate in self._waiting if candidate.ticket_id not in self._seated)

    def _gather(self, first: Candidate, size: int, reach: float) -> list[Candidate]:
        table = [first]
        for other in self._nearest(first, size, reach):
            if all(self._may_meet(other, seated) for seated in table):
                table.append(other)
                if len(table) == size:
                    break
        return table

    def _nearest(self, first: Candidate, size: int, reach: float) -> Iterator[Candidate]:
        bands, home = self._free[size], _band(first)
        for distance in range(int(min(reach / _BAND_WIDTH, self._band_span)) + 1):
            for band in (home - distance, home + distance) if distance else (home,):
                if band in bands:
                    yield from bands[band].values()

    def _may_meet(self, one: Candidate, other: Candidate) -> bool:
        return (
            one.player_id != other.player_id
            and other.player_id not in self._blocks.get(one.player_id, ())
            and one.player_id not in self._blocks.get(other.player_id, ())
        )

    def _seat(self, table: list[Candidate], size: int) -> Group:
        for candidate in table:
            self._seated.add(candidate.ticket_id)
            for accepted in candidate.player_counts:
                del self._free[accepted][_band(candidate)][candidate.ticket_id]
        table.sort(key=lambda candidate: candidate.queue_time_ms)
        return Group(tuple(table), bot_count=size - len(table))


def _band(candidate: Candidate) -> int:
    return candidate.rating // _BAND_WIDTH
