"""What can go wrong with a log or a command."""

from enum import StrEnum

from brewhouse.errors import BrewhouseError


class UnknownLogError(BrewhouseError):
    """The log holds something that only a later release understands."""


class BrokenLogError(BrewhouseError):
    """The log is not one that a referee could have written."""


class RefusedError(BrewhouseError):
    """A command was not accepted, and changed nothing."""

    def __init__(self, reason: StrEnum, sentence: str) -> None:
        super().__init__(sentence)
        self.reason = reason
