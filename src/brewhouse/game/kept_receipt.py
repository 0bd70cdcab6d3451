"""A receipt as a player keeps it."""

import json
from base64 import b64decode, b64encode
from dataclasses import dataclass
from typing import Self

from google.protobuf.json_format import MessageToDict, ParseDict

from brewhouse.v1.log_pb2 import Receipt


@dataclass(frozen=True)
class KeptReceipt:
    """A receipt. With one for joining, keep what you sent too, so that it can be checked."""

    receipt: Receipt
    entropy: bytes = b""
    seed_commitment: bytes = b""
    late: bool = False
    """It may have come after the entropy was sent, so it can't show what was fixed before."""

    def line(self) -> str:
        """One line, with its newline, of a file for `read_receipts` and `verify --receipt`."""
        sent = {"entropy": self.entropy, "seedCommitment": self.seed_commitment}
        fields = {name: b64encode(value).decode() for name, value in sent.items() if value}
        late = {"late": True} if self.late else {}
        receipt = MessageToDict(self.receipt)
        return json.dumps({"formatVersion": 1, "receipt": receipt, **fields, **late}) + "\n"

    @classmethod
    def from_line(cls, line: str) -> Self:
        """Undoes `line`. For a file from anywhere else, use `read_receipts`."""
        fields = json.loads(line)
        entropy = b64decode(fields.get("entropy", ""))
        commitment = b64decode(fields.get("seedCommitment", ""))
        receipt = ParseDict(fields["receipt"], Receipt())
        return cls(receipt, entropy, commitment, bool(fields.get("late")))
