"""One version of a tournament's view, encoded once for everyone who reads the same page of it."""

from collections.abc import Iterable, Iterator
from copy import copy
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

from google.protobuf.message import Message
from google.protobuf.wrappers_pb2 import BytesValue

from brewhouse.v1.tournament_pb2 import WatchTournamentResponse
from brewhouse.v1.tournament_view_pb2 import (
    Tournament,
    TournamentChanges,
    TournamentOutline,
    TournamentPage,
    TournamentRound,
)

_PAGES_KEPT = 32


class Fingerprint(NamedTuple):
    """Hashes of a page's parts. A slow watcher keeps these, and so keeps no old view alive."""

    round_without_tables: int
    entrants: tuple[int, ...]
    tables: tuple[int, ...]


class SharedPage:
    def __init__(self, whole: Tournament, asked: bytes) -> None:
        page, round_ = TournamentPage.FromString(asked), whole.round
        self._entrants = whole.entrants[page.entrant_offset :][: page.entrant_limit or None]
        self._tables = round_.tables[page.table_offset :][: page.table_limit or None]
        self._round = TournamentRound(
            number=round_.number, knockout=round_.knockout, byes=round_.byes
        )
        self._changes: dict[Fingerprint, bytes] = {}

    def whole(self, summary: Tournament) -> bytes:
        """A response whose first field is the caller's own summary, with this page's lists."""
        # Encoded fields may be joined, and a nested message is encoded just as bytes are.
        return BytesValue(value=summary.SerializeToString() + self._lists).SerializeToString()

    def changes_since(self, earlier: Fingerprint) -> bytes | None:
        """A response with only `changes`. None if a new round or a restore calls for the whole."""
        now = self.fingerprint
        if (
            earlier.round_without_tables != now.round_without_tables
            or len(earlier.tables) != len(now.tables)
            or len(earlier.entrants) > len(now.entrants)
        ):
            return None
        if earlier not in self._changes:
            response = WatchTournamentResponse(changes=TournamentChanges())
            for index in _differences(earlier.entrants, now.entrants):
                response.changes.entrants[index].CopyFrom(self._entrants[index])
            for index in _differences(earlier.tables, now.tables):
                response.changes.tables[index].CopyFrom(self._tables[index])
            self._changes[earlier] = response.SerializeToString()
        return self._changes[earlier]

    @cached_property
    def fingerprint(self) -> Fingerprint:
        [round_] = _hashes([self._round])
        return Fingerprint(round_, _hashes(self._entrants), _hashes(self._tables))

    @cached_property
    def _lists(self) -> bytes:
        lists = Tournament(entrants=self._entrants)
        if self._round.number:
            lists.round.CopyFrom(self._round)
            lists.round.tables.extend(self._tables)
        return lists.SerializeToString()


class SharedView:
    """Nothing in it changes, so copy a message before adding to it."""

    def __init__(self, whole: Tournament) -> None:
        self.whole = whole
        self.summary = copy(whole)
        self.summary.ClearField("entrants")
        self.summary.ClearField("round")
        self._pages = lru_cache(_PAGES_KEPT)(partial(SharedPage, whole))

    def page(self, page: TournamentPage) -> SharedPage:
        return self._pages(page.SerializeToString())

    def outline(self, entrant: int) -> TournamentOutline:
        lines, tables, unfinished = self._index
        return TournamentOutline(
            entrant_count=len(lines),
            table_count=len(self.whole.round.tables),
            unfinished_table_count=unfinished,
            your_line=self.whole.entrants[lines[entrant]] if entrant in lines else None,
            your_table=self.whole.round.tables[tables[entrant]] if entrant in tables else None,
        )

    @cached_property
    def _index(self) -> tuple[dict[int, int], dict[int, int], int]:
        """Where each entrant's line and table are, and how many tables have no result."""
        tables = self.whole.round.tables
        return (
            {line.number: index for index, line in enumerate(self.whole.entrants)},
            {seat.entrant: index for index, table in enumerate(tables) for seat in table.seats},
            sum(not table.finished for table in tables),
        )


def _hashes(messages: Iterable[Message]) -> tuple[int, ...]:
    return tuple(hash(message.SerializeToString()) for message in messages)


def _differences(earlier: tuple[int, ...], now: tuple[int, ...]) -> Iterator[int]:
    return (i for i, part in enumerate(now) if i >= len(earlier) or part != earlier[i])
