"""What a dishonest server would need: odd signatures and keys, rigged cards and loaded dice."""

import hashlib
import json

from brewhouse import rules
from brewhouse.game.chain import framed
from brewhouse.game.referee import Referee
from brewhouse.game.signing import public_key
from brewhouse.rules.loading import builtin_ruleset
from brewhouse.rules.ruleset import canonical_json
from brewhouse.v1.log_pb2 import Receipt, Signature
from tests.game.games import (
    KEY,
    OTHER_KEY,
)

_FIELD_SIZE = 2**255 - 19
_GROUP_ORDER = 2**252 + 27742317777372353535851937790883648493


def with_torsion(receipt):
    """KEY's receipt again, with the point of order 2 added to the signature's R."""

    def scalar_of(private):
        low = int.from_bytes(hashlib.sha512(private).digest()[:32], "little")
        return low & (2**254 - 8) | 2**254

    point = int.from_bytes(OTHER_KEY.public.value, "little")
    r = (_FIELD_SIZE - point % 2**255 + (~point & 2**255)).to_bytes(32, "little")
    subject = framed(b"brewhouse/receipt/1") + framed(receipt.game_id.encode())
    message = subject + receipt.version.to_bytes(4) + receipt.hash
    k = int.from_bytes(hashlib.sha512(r + KEY.public.value + message).digest(), "little")
    s = (scalar_of(bytes(range(1, 33))) + k * scalar_of(bytes(range(32)))) % _GROUP_ORDER
    twisted = Receipt.FromString(receipt.SerializeToString())
    twisted.signature.value = r + s.to_bytes(32, "little")
    return twisted


def rigged_cards():
    document = json.loads(builtin_ruleset("standard@1").content)
    document["potions"][0]["points"] = 99
    return rules.ruleset_from_content(canonical_json(document))


class WeakKey:
    """The neutral point, for which one signature fits every message."""

    public = public_key((1).to_bytes(32, "little"))

    def seal(self, *_):
        return Signature(key_id=self.public.id, value=self.public.value + bytes(32))


class LoadedReferee(Referee):
    def draw(self, label, sides):
        return (super().draw(label, sides) + (label == "roll/1/0/2/0")) % sides
