"""Checks a game's settings, and fills in their defaults."""

from collections.abc import Collection

from brewhouse.v1.game_setup_pb2 import GameSettings, TimeControl
from brewhouse_engine.reasons import GameReason

_DEFAULT_RULESET = "standard"
_DEFAULT_CLOCK = TimeControl(live=TimeControl.Live(bank_seconds=15 * 60, increment_seconds=15))
_BANK_SECONDS = range(1, 6 * 3600 + 1)
_INCREMENT_SECONDS = range(10 * 60 + 1)
_DAYS_PER_TURN = range(1, 15)


def ruleset_name(asked: GameSettings) -> str:
    return asked.ruleset or _DEFAULT_RULESET


def complete_settings(asked: GameSettings, rulesets: Collection[str]) -> GameSettings:
    """Built field by field, so that nothing unknown in a request reaches a permanent log."""
    settings = GameSettings(
        ruleset=ruleset_name(asked),
        characters=asked.characters,
        time_control=_time_control(asked),
        rated=asked.rated,
        private=asked.private,
    )
    _require(settings.ruleset in rulesets, f"The rulesets are: {', '.join(sorted(rulesets))}.")
    return settings


def _time_control(asked: GameSettings) -> TimeControl:
    match asked.time_control.WhichOneof("kind"):
        case "live":
            bank = asked.time_control.live.bank_seconds
            increment = asked.time_control.live.increment_seconds
            _require(bank in _BANK_SECONDS, "A bank of time is from 1 second to 6 hours.")
            _require(increment in _INCREMENT_SECONDS, "An increment is at most 10 minutes.")
            return TimeControl(
                live=TimeControl.Live(bank_seconds=bank, increment_seconds=increment)
            )
        case "correspondence":
            days = asked.time_control.correspondence.days_per_turn
            _require(days in _DAYS_PER_TURN, "A correspondence turn lasts 1 to 14 days.")
            return TimeControl(correspondence=TimeControl.Correspondence(days_per_turn=days))
        case "untimed":
            _require(asked.private, "Only a private game can be untimed.")
            return TimeControl(untimed=TimeControl.Untimed())
    return _DEFAULT_CLOCK


def _require(condition: bool, sentence: str) -> None:
    if not condition:
        raise GameReason.BAD_SETTINGS.error(sentence)
