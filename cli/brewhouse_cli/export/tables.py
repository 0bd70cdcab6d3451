"""The flat tables of docs/analysis.md: each one's columns, and a game's rows in it."""

import json
from collections.abc import Callable, Iterator
from datetime import UTC, datetime, timedelta
from typing import Any, NamedTuple

from google.protobuf.json_format import MessageToDict

from brewhouse.errors import BrewhouseError
from brewhouse.record import Correction, Record
from brewhouse.record.verifier import ruleset_of
from brewhouse.v1.game_setup_pb2 import BotLevel
from brewhouse.v1.log_pb2 import Actor, DepartureReason, EndReason, EntryContent
from brewhouse.v1.pieces_pb2 import Character
from brewhouse_cli.export.games import Found
from brewhouse_cli.scores import SOURCES

Row = dict[str, Any]
"""By column. What is missing or None is an empty cell."""


class Table(NamedTuple):
    columns: dict[str, type]
    rows: Callable[[Found], Iterator[Row]]


_EPOCH = datetime.fromtimestamp(0, UTC)
_TYPES: dict[str, type] = {
    name: kind
    for kind, names in (
        (bool, "characters rated voided overruled private"),
        (datetime, "start_time end_time time"),
        (int, "entries seats seat rank played_rank score rating_before rating_after turn_order"),
        (int, f"version position round rounds thinking_ms {' '.join(SOURCES)}"),
    )
    for name in names.split()
}
_OF_GAME = (
    "game_id end_time end_reason ruleset ruleset_hash characters time_control rated voided "
    "tournament_id entries seats"
)
_OF_SEAT = (
    f"seat player_id bot_level rank score {' '.join(SOURCES)} departure_reason "
    "rating_before rating_after"
)


def _results(found: Found) -> Iterator[Row]:
    game, of_game = found.game, _of_game(found)
    standings = {standing.seat: standing for standing in game.result.standings}
    changes = {change.player_id: change for change in game.rating_changes}
    ranks = dict(enumerate(found.correction.ranks if found.correction else ()))
    for seat, occupant in enumerate(game.occupants):
        row = of_game | {"seat": seat, "player_id": occupant.player_id or None}
        row["bot_level"] = _word(BotLevel, occupant.bot_level)
        if standing := standings.get(seat):
            row |= {source: getattr(standing.score_by_source, source) for source in SOURCES}
            row |= {"rank": ranks.get(seat, standing.rank), "played_rank": standing.rank}
            row["score"] = standing.score
            row["departure_reason"] = _word(DepartureReason, standing.departure_reason)
        if change := changes.get(occupant.player_id):
            row |= {"rating_before": change.before, "rating_after": change.after}
        yield row


def _games(found: Found) -> Iterator[Row]:
    started = _time(_record(found).entries[0].content.time_ms)
    rounds = len(_all(found, "round_started"))
    yield _of_game(found) | {"start_time": started, "rounds": rounds}


def _seats(found: Found) -> Iterator[Row]:
    characters = {dealt.seat: dealt.character for dealt in _all(found, "character_dealt")}
    rounds = _all(found, "round_started")
    for seat, row in enumerate(_results(found)):
        order = (seat - rounds[0].first_seat) % row["seats"] + 1 if rounds else None
        yield row | {"turn_order": order, "character": _word(Character, characters.get(seat, 0))}


def _actions(found: Found) -> Iterator[Row]:
    steps, round_, before_ms = _Steps(found), None, 0
    for content in (entry.content for entry in _record(found).entries):
        if content.HasField("action"):
            yield steps.row(content, content.action, round_) | {
                "seat": content.seat,
                "actor": _word(Actor, content.actor),
                "thinking_ms": content.time_ms - before_ms - content.credited_ms,
            }
        before_ms = content.time_ms
        for event in content.events:
            round_ = event.round_started.round or round_


def _events(found: Found) -> Iterator[Row]:
    steps, round_ = _Steps(found), None
    for content in (entry.content for entry in _record(found).entries):
        for position, event in enumerate(content.events):
            round_ = event.round_started.round or round_
            yield steps.row(content, event, round_) | {"position": position}


class _Steps:
    """Flattens a game's actions and events, each of which is one of many kinds."""

    def __init__(self, found: Found) -> None:
        self._of_game = _of_game(found)
        cards = json.loads(ruleset_of(_record(found)).content)
        self._names = {
            (deck, number): card.get("name")
            for deck in ("potion", "creature", "forest")
            for number, card in enumerate(cards[f"{deck}s"], 1)
        }

    def row(self, content: EntryContent, step: Any, round_: int | None) -> Row:
        kind = step.WhichOneof("kind")
        detail = (
            MessageToDict(getattr(step, kind), preserving_proto_field_name=True) if kind else {}
        )
        cards = [field for field in detail.items() if isinstance(field[1], int)]
        return self._of_game | {
            "version": content.version,
            "time": _time(content.time_ms),
            "round": round_,
            "seat": detail.pop("seat", None),
            "kind": kind,
            "card": next(filter(None, map(self._names.get, cards)), None),
            "detail": json.dumps(detail, separators=(",", ":")),
        }


def _of_game(found: Found) -> Row:
    game, settings, correction = found.game, found.game.settings, found.correction or Correction()
    return {
        "game_id": game.game_id,
        "end_time": _time(game.end_time_ms),
        "end_reason": _word(EndReason, game.result.reason),
        "ruleset": settings.ruleset,
        "ruleset_hash": game.ruleset_hash.hex(),
        "characters": settings.characters,
        "time_control": settings.time_control.WhichOneof("kind"),
        "private": settings.private,
        "rated": found.rated,
        "voided": correction.voided,
        "overruled": correction.overruled,
        "tournament_id": game.tournament_id or None,
        "entries": game.version,
        "seats": len(game.occupants),
    }


def _record(found: Found) -> Record:
    assert found.record is not None
    if found.record.damage:
        raise found.record.damage
    return found.record


def _all(found: Found, kind: str) -> list[Any]:
    events = (event for entry in _record(found).entries for event in entry.content.events)
    return [getattr(event, kind) for event in events if event.WhichOneof("kind") == kind]


def _time(time_ms: int) -> datetime:
    try:
        return _EPOCH + timedelta(milliseconds=time_ms)
    except OverflowError as error:
        raise BrewhouseError("It has a time that is in no calendar.") from error


def _word(enum: Any, value: int) -> str | None:
    """BOT_LEVEL_RANDOM is "random". A later release's value is given as its number."""
    if value not in enum.values():
        return str(value)
    prefix = enum.Name(0).removesuffix("UNSPECIFIED")
    return enum.Name(value).removeprefix(prefix).lower() if value else None


def _table(names: str, rows: Callable[[Found], Iterator[Row]]) -> Table:
    return Table({name: _TYPES.get(name, str) for name in names.split()}, rows)


RESULTS = _table(f"{_OF_GAME} {_OF_SEAT} overruled played_rank", _results)
"""The one table that needs no game's record."""
TABLES = {
    "games": _table(f"{_OF_GAME} overruled private start_time rounds", _games),
    "seats": _table(
        f"game_id {_OF_SEAT} turn_order character played_rank voided overruled", _seats
    ),
    "actions": _table(
        "game_id version time round seat actor kind card detail thinking_ms voided overruled",
        _actions,
    ),
    "events": _table(
        "game_id version position time round seat kind card detail voided overruled", _events
    ),
}
