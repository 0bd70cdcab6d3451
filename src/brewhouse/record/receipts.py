"""What a player or an auditor keeps apart from a record: receipts, and the server's keys."""

import json
import re
from base64 import urlsafe_b64decode
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import Any

from google.protobuf.json_format import ParseDict, ParseError

from brewhouse.game.kept_receipt import KeptReceipt
from brewhouse.game.signing import PUBLIC_KEY_BYTES, public_key
from brewhouse.record.errors import NotARecordError
from brewhouse.record.saved_text import UnreadableError, base64_field, saved_lines
from brewhouse.v1.log_pb2 import PublicKey, Receipt

MAX_FILE_CHARACTERS = 1 << 20

_SPACE = re.compile(r"\s*")


def read_receipts(path: str | PathLike[str]) -> list[KeptReceipt]:
    """The receipts in a file of JSON: bare, in the API's replies, or as `KeptReceipt` lines."""
    try:
        receipts = [_receipt(fields) for fields in _objects(_text_of(path))]
        if not receipts:
            raise UnreadableError("is empty")
    except UnreadableError as error:
        raise NotARecordError(f"{path} is not a file of receipts: it {error}.") from error
    return receipts


def read_keys(given: str) -> list[PublicKey]:
    """A key in base64 or hexadecimal, or those in a file: one such key, or a ListKeys reply."""
    if key := _spelled_key(given):
        return [key]
    try:
        text = _text_of(given)
        if key := _spelled_key(text):
            return [key]
        keys = [_key(each) for fields in _objects(text) for each in _listed(fields, "keys")]
        if not keys:
            raise UnreadableError("is empty")
    except UnreadableError as error:
        raise NotARecordError(
            f"{given} is not a whole public key in base64 or hexadecimal, and as a file it {error}."
        ) from error
    return keys


def _text_of(path: str | PathLike[str]) -> str:
    lines, size = [], 0
    try:
        with Path(path).open("rb") as stream:
            for line in saved_lines(stream):
                lines.append(line)
                if (size := size + max(len(line), 1)) > MAX_FILE_CHARACTERS:
                    raise UnreadableError(f"has over {MAX_FILE_CHARACTERS:,} characters")
    except OSError as error:
        raise UnreadableError(f"can't be read ({error.strerror})") from error
    return "".join(lines).strip()


def _objects(text: str) -> Iterator[dict[str, Any]]:
    """The objects in JSON values that follow one another, each an object or a list of them."""
    decoder, position = json.JSONDecoder(), 0
    while position < len(text):
        try:
            value, position = decoder.raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            raise UnreadableError("is not JSON") from error
        yield from _listed({"values": value}, "values")
        position = space.end() if (space := _SPACE.match(text, position)) else position


def _listed(holder: dict[str, Any], name: str) -> list[dict[str, Any]]:
    """The objects under `name`, or `holder` itself if it has no such field."""
    value = holder.get(name, holder)
    objects = value if isinstance(value, list) else [value]
    if not all(isinstance(each, dict) for each in objects):
        raise UnreadableError("holds something other than JSON objects")
    return objects


def _receipt(fields: dict[str, Any]) -> KeptReceipt:
    if fields.get("formatVersion", 1) != 1:
        raise UnreadableError("has an unknown format version: it is damaged, or of a later release")
    try:
        receipt = ParseDict(fields.get("receipt", fields), Receipt(), ignore_unknown_fields=True)
    except (ParseError, TypeError, ValueError, RecursionError) as error:
        raise UnreadableError("holds a malformed receipt") from error
    if not (receipt.game_id and receipt.version and receipt.hash and receipt.signature.value):
        raise UnreadableError(
            "holds an object without a receipt's game, version, hash or signature"
        )
    entropy, commitment = (
        base64_field(fields, name) if name in fields else b""
        for name in ("entropy", "seedCommitment")
    )
    return KeptReceipt(receipt, entropy, commitment, bool(fields.get("late")))


def _key(fields: dict[str, Any]) -> PublicKey:
    value = base64_field(fields, "value")
    if len(value) != PUBLIC_KEY_BYTES:
        raise UnreadableError(f"holds a key that is not {PUBLIC_KEY_BYTES} bytes long")
    if not isinstance(revoked := fields.get("revoked", False), bool):
        raise UnreadableError('has something other than true or false for "revoked"')
    return PublicKey(id=public_key(value).id, value=value, revoked=revoked)


def _spelled_key(text: str) -> PublicKey | None:
    if re.fullmatch(r"[0-9A-Fa-f]{64}", text):
        return public_key(bytes.fromhex(text))
    # A path can look like base64 too.
    if re.fullmatch(r"[0-9A-Za-z+/_-]{43}=?", text) and not Path(text).exists():
        return public_key(urlsafe_b64decode(text.rstrip("=") + "="))
    return None
