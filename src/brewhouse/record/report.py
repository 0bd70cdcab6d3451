"""What the verifier found."""

from dataclasses import dataclass, field
from enum import StrEnum

from brewhouse.v1.log_pb2 import Create, PublicKey, Result


class Verdict(StrEnum):
    SOUND = "sound"
    """Finished, signed, and right in every entry."""
    UNFINISHED = "unfinished"
    """Right as far as can be told, but with no seal and no seed yet."""
    UNSOUND = "unsound"
    """Damaged, altered, or against the rules."""


@dataclass(frozen=True)
class Report:
    """The verdict on one record. What it says of the game is only from entries that passed."""

    verdict: Verdict
    game_id: str
    version: int
    """The last entry that passed, or 0."""
    hash: bytes
    """That entry's."""
    create: Create | None = None
    result: Result | None = None
    """Set only in a sound record."""
    key: PublicKey | None = None
    """The key that sealed a sound record."""
    problem: str = ""
    """What is wrong with an unsound record."""
    bad_version: int | None = None
    """Where it is first wrong, unless that is in the header or in a receipt."""
    proven: list[str] = field(default_factory=list)
    unproven: list[str] = field(default_factory=list)
    """With `proven`, sentences on how far a record that is not unsound can be trusted."""

    @property
    def sound(self) -> bool:
        return self.verdict is Verdict.SOUND
