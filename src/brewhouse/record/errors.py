"""What can go wrong with a record."""

from brewhouse.errors import BrewhouseError
from brewhouse.record.report import Verdict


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


class UnmatchedReceiptError(FaultError):
    """A receipt that the record does not bear out, and that its server may not have signed."""

    verdict = Verdict.UNMATCHED_RECEIPTS
