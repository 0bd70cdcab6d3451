"""The failures of the rules."""

from brewhouse.errors import BrewhouseError


class RulesetError(BrewhouseError):
    """A ruleset can't be used. The text names the card and the field."""


class RulesetFileError(RulesetError):
    """A ruleset file can't be used. `faults` has a sentence for each reason."""

    def __init__(self, file: str, faults: list[str]) -> None:
        super().__init__(file, faults)
        self.file = file
        self.faults = faults

    def __str__(self) -> str:
        return f"Can't use the ruleset {self.file}: {' '.join(self.faults)}"


class IllegalActionError(BrewhouseError):
    """The rules don't allow an action now. `reason` is a stable name for why not."""

    def __init__(self, reason: str, message: str) -> None:
        super().__init__(reason, message)
        self.reason = reason
        self.message = message

    def __str__(self) -> str:
        return self.message
