"""What can go wrong with a log, a command or a record."""

from enum import StrEnum

from brewhouse.errors import BrewhouseError
from brewhouse.record.report import Verdict


class UnknownLogError(BrewhouseError):
    """The log holds something that only a later release understands."""


class BrokenLogError(BrewhouseError):
    """The log is not one that a referee could have written."""


class RefusedError(BrewhouseError):
    """A command was not accepted, and changed nothing."""

    def __init__(self, reason: StrEnum, sentence: str) -> None:
        super().__init__(sentence)
        self.reason = reason


class NotARecordError(BrewhouseError):
    """A file can't be judged, since it is no record, receipt or key that this release reads."""

    exit_status = 2


class FaultError(BrewhouseError):
    """What is wrong with a record, and at which version; at none if it is in the header."""

    verdict = Verdict.UNSOUND

    def __init__(self, sentence: str, version: int | None = None) -> None:
        super().__init__(sentence)
        self.version = version


class DamageError(FaultError):
    """A part that can't be read, which proves nothing against the game."""

    verdict = Verdict.UNREADABLE


class UnknownKeyError(FaultError):
    """A signature that can't be checked, which proves nothing against the game."""

    verdict = Verdict.UNKNOWN_KEY
