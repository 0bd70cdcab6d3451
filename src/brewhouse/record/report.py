"""What the verifier found."""

from dataclasses import dataclass, field
from enum import StrEnum

from brewhouse.record.correction import Correction
from brewhouse.v1.log_pb2 import Create, PublicKey, Result


class Verdict(StrEnum):
    SOUND = "sound"
    """Finished, signed, and right in every entry."""
    UNFINISHED = "unfinished"
    """Right as far as can be told, but with no seal and no seed yet."""
    UNSOUND = "unsound"
    """Shown to be altered, against the rules, or at odds with a receipt."""
    UNREADABLE = "unreadable"
    """Cut short or damaged, with no fault in the part that can be read."""
    UNKNOWN_KEY = "unknown_key"
    """Without a fault, but signed by a key that was not pinned, or that nothing lists."""
    UNMATCHED_RECEIPTS = "unmatched_receipts"
    """Without a fault, but at odds with a receipt that can't be held against its server."""


class Chance(StrEnum):
    """What a sound record and a player's receipts say of the dice and the cards."""

    PROVEN = "proven"
    """Nobody chose them."""
    UNPROVEN = "unproven"
    RESTORED = "restored"
    """Unproven, since a restore rewound the game."""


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
    """Why a record is neither sound nor unfinished."""
    bad_version: int | None = None
    """Where it is first wrong, unless that is in the header or in a receipt."""
    restored: bool = False
    """Whether a restore rewound the game."""
    correction: Correction | None = None
    """What the header says was done to the result afterwards. Nothing vouches for it."""
    time_called: bool = False
    create_time_ms: int = 0
    ruleset_name: str = ""
    not_the_built_in: str = ""
    """The built-in ruleset whose name the game's cards go by, if they are other cards."""
    chance: Chance = Chance.UNPROVEN
    proven: list[str] = field(default_factory=list)
    unproven: list[str] = field(default_factory=list)
    """With `proven`, sentences on how far a record with no problem can be trusted."""

    @property
    def sound(self) -> bool:
        return self.verdict is Verdict.SOUND
