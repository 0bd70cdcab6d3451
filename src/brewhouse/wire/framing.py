"""Puts a serialized message into a field of another, without decoding it."""

from functools import lru_cache

_LENGTH_DELIMITED = 2


def field(number: int, message: bytes) -> bytes:
    return _header(number, len(message)) + message


@lru_cache(maxsize=8192)
def _header(number: int, length: int) -> bytes:
    return _varint(number << 3 | _LENGTH_DELIMITED) + _varint(length)


def _varint(value: int) -> bytes:
    digits = bytearray()
    while value > 0x7F:
        digits.append(value & 0x7F | 0x80)
        value >>= 7
    return bytes((*digits, value))
