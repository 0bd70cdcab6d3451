"""Writes games one at a time: as records, or as a table in CSV or Parquet."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from enum import StrEnum
from types import SimpleNamespace

from brewhouse.errors import BrewhouseError
from brewhouse.record.correction import marked
from brewhouse.record.verifier import ruleset_of
from brewhouse.record.writer import record_lines
from brewhouse.tournament.spreadsheets import as_text
from brewhouse_cli.export.games import Found
from brewhouse_cli.export.tables import Row, Table
from brewhouse_cli.output import Write

Add = Callable[[Found], object]
"""Writes all of a game, or raises `BrewhouseError` and writes none of it."""

_ROWS_IN_A_BATCH = 2000
_BATCHES_IN_A_GROUP = 10


class Format(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"
    PARQUET = "parquet"


@contextmanager
def adding(form: Format, table: Table, write: Write) -> Iterator[Add]:
    if form is Format.JSONL:
        yield lambda found: write(marked(_record_bytes(found), found.correction))
    elif form is Format.CSV:
        write(_csv([table.columns]))
        yield lambda found: write(
            _csv(
                [_cell(name, row.get(name)) for name in table.columns] for row in table.rows(found)
            )
        )
    else:
        with _parquet(table, write) as add:
            yield add


def _record_bytes(found: Found) -> bytes:
    record = found.record
    if found.data or record is None:
        return found.data
    return "".join(record_lines(ruleset_of(record), record.entries, record.keys)).encode()


def _csv(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()


def _cell(column: str, value: object) -> object:
    match value:
        case bool():
            return str(value).lower()
        case str():
            return as_text(value)
        case datetime():
            precision = "seconds" if column == "end_time" else "milliseconds"
            return value.isoformat(timespec=precision).replace("+00:00", "Z")
    return value


@contextmanager
def _parquet(table: Table, write: Write) -> Iterator[Add]:
    try:
        import pyarrow as arrow
        from pyarrow.parquet import ParquetWriter
    except ImportError as error:
        raise BrewhouseError(
            "Parquet needs an extra: pip install 'brewhouse[parquet]'. CSV needs none."
        ) from error
    moment = arrow.timestamp("ms", "UTC")
    types = {str: arrow.string(), int: arrow.int64(), bool: arrow.bool_(), datetime: moment}
    schema = arrow.schema((name, types[kind]) for name, kind in table.columns.items())
    rows: list[Row] = []
    batches = []

    def flush(*, is_last: bool = False) -> None:
        batches.append(arrow.RecordBatch.from_pylist(rows, schema))
        rows.clear()
        if is_last or len(batches) == _BATCHES_IN_A_GROUP:
            writer.write_table(arrow.Table.from_batches(batches))
            batches.clear()

    def add(found: Found) -> None:
        rows.extend(list(table.rows(found)))
        if len(rows) >= _ROWS_IN_A_BATCH:
            flush()

    with ParquetWriter(SimpleNamespace(write=write, closed=False), schema) as writer:
        yield add
        flush(is_last=True)
