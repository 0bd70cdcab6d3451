"""The server's Ed25519 signatures over the head of a chain, and their checks.

Each signed message starts with its purpose, so a receipt can never pass for a seal.
"""

from collections.abc import Iterable
from hashlib import sha256

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from brewhouse.game.chain import framed
from brewhouse.v1.log_pb2 import PublicKey, Receipt, Signature

PUBLIC_KEY_BYTES = 32

_KEY = b"brewhouse/key/1"
_RECEIPT = b"brewhouse/receipt/1"
_SEAL = b"brewhouse/seal/1"
_TOURNAMENT = b"brewhouse/tournament/1"

_FIELD_SIZE = 2**255 - 19
_Y_OF_ORDER_8 = 0x05FC536D880238B13933C6D305ACDFD5F098EFF289F4C345B027B2C28F95E826
_SMALL_ORDER_YS = {0, 1, _FIELD_SIZE - 1, _Y_OF_ORDER_8, _FIELD_SIZE - _Y_OF_ORDER_8}


def public_key(value: bytes) -> PublicKey:
    """The 32 bytes of a public key, with the id that follows from them."""
    return PublicKey(id=sha256(value).hexdigest()[:16], value=value)


class SigningKey:
    """A server's private key, made from 32 secret bytes."""

    def __init__(self, private: bytes) -> None:
        self._private = Ed25519PrivateKey.from_private_bytes(private)
        self.public = public_key(self._private.public_key().public_bytes_raw())
        self.id = self.public.id

    def receipt(self, game_id: str, version: int, head: bytes) -> Receipt:
        """Vouches that the game's entry `version` has the hash `head`."""
        signature = self._sign(_message(_RECEIPT, game_id, version, head))
        return Receipt(game_id=game_id, version=version, hash=head, signature=signature)

    def seal(self, game_id: str, version: int, head: bytes) -> Signature:
        """Vouches that the game ended with this entry."""
        return self._sign(_message(_SEAL, game_id, version, head))

    def sign_tournament(self, tournament_id: str, version: int, head: bytes) -> Signature:
        """Vouches that the tournament's entry `version` has the hash `head`."""
        return self._sign(_message(_TOURNAMENT, tournament_id, version, head))

    def endorse(self, successor: PublicKey) -> Signature:
        """Vouches that `successor` is the same server's next key."""
        return self._sign(_message(_KEY, successor.id, 0, successor.value))

    def _sign(self, message: bytes) -> Signature:
        return Signature(key_id=self.id, value=self._private.sign(message))


def has_small_order(key: PublicKey) -> bool:
    """Anyone can sign with such a key, so its server could disown whatever it had signed."""
    return int.from_bytes(key.value, "little") % 2**255 % _FIELD_SIZE in _SMALL_ORDER_YS


def vouched_for(trusted: Iterable[PublicKey], others: Iterable[PublicKey]) -> list[PublicKey]:
    """`trusted`, and those of `others` that a line of endorsements leads to. None is revoked."""
    trusted, others = list(trusted), list(others)
    seen = {key.value for key in (*trusted, *others) if key.revoked}
    vouched = [key for key in trusted if key.value not in seen]
    seen.update(key.value for key in vouched)
    successors: dict[str, list[PublicKey]] = {}
    for key in others:
        successors.setdefault(key.endorsement.key_id, []).append(key)
    for signer in vouched:
        for key in successors.pop(public_key(signer.value).id, ()):
            message = _message(_KEY, public_key(key.value).id, 0, key.value)
            if key.value not in seen and _is_signed([signer], key.endorsement, message):
                seen.add(key.value)
                vouched.append(key)
    return vouched


def is_among(keys: Iterable[PublicKey], signature: Signature) -> bool:
    """Whether the key that a signature names is one of `keys`."""
    return any(public_key(key.value).id == signature.key_id for key in keys)


def receipt_is_signed(keys: Iterable[PublicKey], receipt: Receipt) -> bool:
    """Whether one of `keys` signed this receipt."""
    message = _message(_RECEIPT, receipt.game_id, receipt.version, receipt.hash)
    return _is_signed(keys, receipt.signature, message)


def seal_is_signed(
    keys: Iterable[PublicKey], seal: Signature, game_id: str, version: int, head: bytes
) -> bool:
    """Whether one of `keys` made `seal` for a game that ended with this entry."""
    return _is_signed(keys, seal, _message(_SEAL, game_id, version, head))


def tournament_is_signed(
    keys: Iterable[PublicKey], signature: Signature, tournament_id: str, version: int, head: bytes
) -> bool:
    """Whether one of `keys` made `signature` for this entry of a tournament's chain."""
    return _is_signed(keys, signature, _message(_TOURNAMENT, tournament_id, version, head))


def _message(purpose: bytes, subject_id: str, version: int, head: bytes) -> bytes:
    return framed(purpose) + framed(subject_id.encode()) + version.to_bytes(4) + head


def _is_signed(keys: Iterable[PublicKey], signature: Signature, message: bytes) -> bool:
    # The id is worked out again, so that a key can't borrow the name of a trusted one.
    key = next((key for key in keys if public_key(key.value).id == signature.key_id), None)
    if key is None or has_small_order(key):
        return False
    try:
        Ed25519PublicKey.from_public_bytes(key.value).verify(signature.value, message)
    except (InvalidSignature, ValueError):
        return False
    return True
