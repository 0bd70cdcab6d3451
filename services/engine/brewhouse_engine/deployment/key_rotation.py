"""Has each signing key vouch for the next, though an engine is given only one of them.

The key in use is kept in Redis, encrypted with the service token, which Redis never holds.
"""

import hmac
import secrets
from dataclasses import dataclass, field

import structlog
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from pydantic import SecretStr

from brewhouse.game.signing import SigningKey
from brewhouse.v1.log_pb2 import PublicKey
from brewhouse_engine.deployment.facts import signing_with
from brewhouse_engine.storage.public_keys import PublicKeys
from brewhouse_server.clock import Clock
from brewhouse_server.journal import Journal
from brewhouse_server.journal.secrets import note_secrets
from brewhouse_server.settings import SettingsError
from brewhouse_server.store import Store

_FORMAT = b"\x01"
_NONCE_BYTES = 12

_log = structlog.get_logger()


@dataclass
class KeyRotation:
    store: Store
    public_keys: PublicKeys
    private_key: bytes = field(repr=False)
    service_token: SecretStr
    clock: Clock

    async def take_up_key(self, is_new_journal: bool) -> None:
        """Nothing may be signed with a key that a rotation or a restore could leave unpublished."""
        store, key = self.store, SigningKey(self.private_key)
        token = self.service_token.get_secret_value()
        if await self.public_keys.is_retired(key.id):
            raise SettingsError(
                "BREWHOUSE_SIGNING_KEY has been retired, and never signs again; use the current "
                "key, or a new one from `brewhouse secrets`."
            )
        if key.id in self.public_keys.revoked_ids:
            raise SettingsError("BREWHOUSE_REVOKED_KEYS names the key in use; rotate it first.")
        public = await self._described(key.public, token)
        await self.public_keys.describe(public)
        if is_new_journal or await self.public_keys.signer() != key.id:
            await Journal(store).note(signing_with(public))
            await self.public_keys.set_signer(key.id)
        await self.public_keys.publish(public)
        await self.public_keys.keep_wrapped_signer(_wrap(self.private_key, token))
        await note_secrets(store, "BREWHOUSE_SERVICE_TOKEN", [token])

    async def _described(self, key: PublicKey, token: str) -> PublicKey:
        """A new key gets its date, and the word of the one before it."""
        published = await self.public_keys.all()
        if known := next((each for each in published if each.id == key.id), None):
            return known
        key.create_time_ms = self.clock()
        wrapped = await self.public_keys.wrapped_signer()
        previous = _unwrap(wrapped, token) if wrapped else None
        if previous and previous.id != key.id:
            key.endorsement.CopyFrom(previous.endorse(key))
        elif published and not previous:
            _log.warning("no earlier key vouches for this one, so players will be asked about it")
        return key


def _wrap(private_key: bytes, service_token: str) -> bytes:
    nonce = secrets.token_bytes(_NONCE_BYTES)
    return _FORMAT + nonce + _cipher(service_token).encrypt(nonce, private_key, _FORMAT)


def _unwrap(wrapped: bytes, service_token: str) -> SigningKey | None:
    """None if it was wrapped with another token."""
    nonce, sealed = wrapped[1 : 1 + _NONCE_BYTES], wrapped[1 + _NONCE_BYTES :]
    try:
        return SigningKey(_cipher(service_token).decrypt(nonce, sealed, wrapped[:1]))
    except InvalidTag:
        return None


def _cipher(service_token: str) -> AESGCM:
    return AESGCM(hmac.digest(service_token.encode(), b"brewhouse/wrapped-signer/1", "sha256"))
