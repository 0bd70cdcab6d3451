"""Results as CSV, with a row for each seat of each game."""

import csv
import io
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime

from brewhouse.errors import BrewhouseError
from brewhouse.record import read_records
from brewhouse.v1.game_setup_pb2 import BotLevel
from brewhouse.v1.history_pb2 import FinishedGame
from brewhouse.v1.log_pb2 import DepartureReason, EndReason

_SOURCES = ("potions", "forests", "creatures", "tokens", "ingredients")
_COLUMNS = (
    *("game_id", "end_time", "end_reason", "ruleset", "ruleset_hash", "characters"),
    *("time_control", "rated", "voided", "tournament_id", "entries", "seats"),
    *("seat", "player_id", "bot_level", "rank", "score", *_SOURCES),
    *("departure_reason", "rating_before", "rating_after"),
)


def header() -> bytes:
    return _encoded([_COLUMNS])


def rows_of_listed(game: FinishedGame) -> bytes:
    return _encoded(_rows(game, voided=game.voided))


def rows_of_record(data: bytes) -> bytes:
    """Ratings and voiding are not in a record, so their cells are left empty."""
    record = next(read_records(data))
    if record.damage or not record.entries[-1].content.HasField("result"):
        raise BrewhouseError(f"Game {record.game_id} has no result to export.")
    create, last = record.entries[0].content.create, record.entries[-1].content
    game = FinishedGame(
        game_id=create.game_id,
        settings=create.settings,
        occupants=create.occupants,
        result=last.result,
        end_time_ms=last.time_ms,
        version=last.version,
        ruleset_hash=create.ruleset_hash,
        tournament_id=create.tournament_id,
    )
    return _encoded(_rows(game, voided=None))


def _rows(game: FinishedGame, voided: bool | None) -> Iterator[Iterable[object]]:
    settings, result = game.settings, game.result
    ended = datetime.fromtimestamp(game.end_time_ms // 1000, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    of_game = [
        *(game.game_id, ended, _word(EndReason.Name(result.reason), "END_REASON_")),
        *(settings.ruleset, game.ruleset_hash.hex(), settings.characters),
        *(settings.time_control.WhichOneof("kind"), result.rated, voided, game.tournament_id),
        *(game.version, len(game.occupants)),
    ]
    standings = {standing.seat: standing for standing in result.standings}
    changes = {change.player_id: (change.before, change.after) for change in game.rating_changes}
    for seat, occupant in enumerate(game.occupants):
        level = _word(BotLevel.Name(occupant.bot_level), "BOT_LEVEL_")
        row = [*of_game, seat, occupant.player_id, level]
        if standing := standings.get(seat):
            row += [standing.rank, standing.score]
            row += [getattr(standing.score_by_source, source) for source in _SOURCES]
            row.append(_word(DepartureReason.Name(standing.departure_reason), "DEPARTURE_REASON_"))
            row += changes.get(occupant.player_id, ())
        yield row + [None] * (len(_COLUMNS) - len(row))


def _word(name: str, prefix: str) -> str:
    return name.removeprefix(prefix).removesuffix("UNSPECIFIED").lower()


def _encoded(rows: Iterable[Iterable[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode()


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return str(value).lower()
    is_formula = isinstance(value, str) and value.lstrip().startswith(tuple("=+-@"))
    return f"'{value}" if is_formula else value
