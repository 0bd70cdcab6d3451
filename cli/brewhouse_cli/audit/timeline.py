"""A game's log as time: who thought for how long, and what the server and judges did."""

from collections.abc import Sequence
from typing import NamedTuple

from brewhouse.game.game import Game
from brewhouse.game.lines import entry_lines
from brewhouse.rules import Ruleset
from brewhouse.v1.log_pb2 import Entry

_RULINGS = {"pause", "resume", "add_time", "call_time", "forfeit", "call_off"}


class Step(NamedTuple):
    version: int
    time_ms: int
    waited_for: int | None
    """The seat that was to act until this entry."""
    thinking_ms: int
    credited_ms: int
    time_left_ms: list[int]
    sentences: list[str]
    off_the_board: list[str]
    """Those of the sentences that are about the seats, the clocks or the end."""
    mark: str
    """Why it stands out, if it does."""


def steps_of(entries: Sequence[Entry], ruleset: Ruleset) -> list[Step]:
    game, steps = Game(entries[0].payload, ruleset), []
    for entry in entries:
        content, waited_for, before_ms = entry.content, game.seat_to_act, game.time_ms
        if entry.version > 1:
            game.apply(entry.payload)
        command, lines = content.WhichOneof("command"), entry_lines(ruleset, content)
        marks = {
            "Ruling": command in _RULINGS,
            "Restore": command == "mark_restore",
            "Outage": content.credited_ms > 0,
            "Departure": bool(content.departures),
        }
        steps.append(
            Step(
                entry.version,
                content.time_ms,
                waited_for,
                0 if waited_for is None else content.time_ms - before_ms - content.credited_ms,
                content.credited_ms,
                game.time_left_ms,
                [line.text for line in lines],
                [line.text for line in lines if line.key.startswith("game.")],
                ", ".join(mark for mark, applies in marks.items() if applies),
            )
        )
    return steps


def duration(milliseconds: int) -> str:
    minutes, tenths = divmod(milliseconds // 100, 600)
    hours, minutes = divmod(minutes, 60)
    seconds = f"{tenths / 10:04.1f}"
    return f"{hours}:{minutes:02}:{seconds}" if hours else f"{minutes}:{seconds}"
