"""Edits to a tournament's settings, and which of them are still possible."""

from typing import Final

from google.protobuf.field_mask_pb2 import FieldMask
from google.protobuf.message import Message

from brewhouse.tournament.errors import InvalidError, UntimelyError
from brewhouse.tournament.settings import completed
from brewhouse.tournament.state import Phase, State
from brewhouse.v1 import tournament_log_pb2 as log

_FIELDS = log.TournamentSettings.DESCRIPTOR.fields_by_name
_DERIVED: Final = ("advancing", "bye_points", "grace_seconds")
_UNTIL_THE_START = {"start_time_ms", "check_in_seconds", "check_in_required"}
UNTIL_A_ROUND = {"format", "table_size", "game", "cardboard"}
_UNTIL_THE_KNOCKOUT = {"rounds", "top_cut", "advancing", "points", "bye_points", "third_place"}
_NEED_A_BRACKET = {"third_place", "games_per_series"}


def edited(
    old: log.TournamentSettings, asked: log.TournamentSettings, paths: list[str]
) -> log.TournamentSettings:
    """A default that followed from another setting follows it again. It is not yet complete."""
    new = log.TournamentSettings()
    for path in paths:
        if not FieldMask(paths=[path]).IsValidForDescriptor(new.DESCRIPTOR):
            raise InvalidError(f'A tournament has no setting "{path[:80]}".')
    new.CopyFrom(old)
    for name in _DERIVED:
        without = log.TournamentSettings()
        without.CopyFrom(old)
        without.ClearField(name)
        if completed(without) == old:
            new.ClearField(name)
    if "format" in paths and asked.format == log.TOURNAMENT_FORMAT_KNOCKOUT:
        new.rounds = new.top_cut = 0
    if "start_time_ms" in paths and not asked.start_time_ms:
        new.check_in_seconds = 0
    for path in paths:
        _copy_field(asked, new, *path.split("."))
    return new


def _copy_field(source: Message, target: Message, name: str, *deeper: str) -> None:
    """Unlike a mask's own merge, it clears what the source leaves unset."""
    if deeper:
        _copy_field(getattr(source, name), getattr(target, name), *deeper)
        return
    target.ClearField(name)
    if any(field.name == name for field, _ in source.ListFields()):
        FieldMask(paths=[name]).MergeMessage(source, target)


def check_update(state: State, new: log.TournamentSettings) -> None:
    if completed(new) != new:
        raise InvalidError("The settings are incomplete.")
    changed = {name for name in _FIELDS if getattr(new, name) != getattr(state.settings, name)}
    for names, fixed, since in (
        (_UNTIL_THE_START, state.phase is not Phase.REGISTRATION, "the tournament has started"),
        (UNTIL_A_ROUND, state.rounds or state.games, "a round has been paired"),
        (_UNTIL_THE_KNOCKOUT, state.in_knockout, "the knockout has begun"),
        (_NEED_A_BRACKET, state.pairing_version == 1, "the tournament dates from release 0.1.0"),
    ):
        if fixed and (stuck := sorted(changed & names)):
            raise UntimelyError(f"`{stuck[0]}` can't be changed, since {since}.")
    if "rounds" in changed and new.rounds < len(state.rounds):
        raise UntimelyError(f"Round {len(state.rounds)} has been paired. Unpair it first.")
