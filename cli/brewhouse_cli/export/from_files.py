"""Finds games in records, tournaments' archives and folders of those, with no server."""

import os
import sqlite3
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import closing
from pathlib import Path

from brewhouse.errors import BrewhouseError
from brewhouse.record import Record, read_records, verify_record
from brewhouse.record.differences import shortened
from brewhouse.record.reader import Source
from brewhouse.tournament.archive import game_file, is_archive, open_archive
from brewhouse.tournament.overruling import correction_in
from brewhouse.tournament.state import State
from brewhouse_cli.export.games import Filters, Found, LeftOut, summary_of

_SUFFIXES = (".jsonl", ".jsonl.gz", ".zip")


async def games_in(paths: list[Path], filters: Filters) -> AsyncIterator[Found | LeftOut]:
    """Each game once, from the first file that has it whole."""
    # With no name, SQLite keeps what outgrows its cache in a temporary file.
    with closing(sqlite3.connect("")) as seen:
        seen.execute("CREATE TABLE games (id PRIMARY KEY) WITHOUT ROWID")
        for found in (found for path in paths for found in _in_path(path)):
            if isinstance(found, LeftOut):
                yield found
                continue
            added = seen.execute("INSERT OR IGNORE INTO games VALUES (?)", [found.game.game_id])
            if added.rowcount and filters.admit(found):
                yield found


def _in_path(path: Path) -> Iterator[Found | LeftOut]:
    if str(path) == "-":
        yield from _in_records(sys.stdin.buffer, "standard input")
    elif path.is_dir():
        yield from _in_folder(path)
    elif is_archive(path):
        try:
            yield from _in_archive(path)
        except BrewhouseError as error:
            yield LeftOut(str(path), str(error))
    else:
        yield from _in_records(path, str(path))


def _in_folder(folder: Path) -> Iterator[Found | LeftOut]:
    errors: list[OSError] = []
    is_empty = True
    for parent, folders, names in os.walk(folder, onerror=errors.append):
        folders.sort()
        for name in sorted(names):
            if name.lower().endswith(_SUFFIXES) and not name.startswith("."):
                is_empty = False
                yield from _in_path(Path(parent, name))
    for error in errors:
        yield LeftOut(error.filename, f"It can't be read: {error.strerror}.")
    if is_empty:
        yield LeftOut(str(folder), f"It has no file that ends in {' or '.join(_SUFFIXES)}.")


def _in_archive(path: Path) -> Iterator[Found | LeftOut]:
    # Pairing brings in a graph library, which other exports should not wait for.
    from brewhouse.tournament.audit import state_of

    with open_archive(path) as archive:
        state = state_of(archive.stream())
        for game_id in state.games:
            if (name := game_file(game_id)) in archive.names:
                try:
                    yield from _in_records(archive.read(name), str(path), state)
                except BrewhouseError as error:
                    yield LeftOut(f"Game {game_id} in {path}", str(error))
            elif state.counted.get(game_id):
                yield LeftOut(f"Game {game_id} in {path}", "Its record is missing.")


def _in_records(
    source: Source, name: str, tournament: State | None = None
) -> Iterator[Found | LeftOut]:
    try:
        for number, record in enumerate(read_records(source), 1):
            try:
                yield _checked(record, tournament)
            except BrewhouseError as error:
                which = (
                    f"Game {shortened(record.game_id)}" if record.game_id else f"Record {number}"
                )
                yield LeftOut(f"{which} in {name}", str(error))
    except BrewhouseError as error:
        yield LeftOut(name, str(error))


def _checked(record: Record, tournament: State | None) -> Found:
    report = verify_record(record)
    if not report.sound:
        raise BrewhouseError(report.problem or "It is not over.")
    game, correction = summary_of(record), record.correction
    if tournament and game.game_id in tournament.games and not (correction and correction.voided):
        correction = correction_in(tournament, game.game_id, game.result.standings)
    return Found(game, correction, record)
