"""Puts a serialized message into a field of another, without decoding it."""

from functools import partial

from brewhouse.wire.memo import memo

_LENGTH_DELIMITED = 2
_LARGEST_NUMBER = 63


def field(number: int, message: bytes) -> bytes:
    """`number` is at most 63."""
    return _HEADERS[number](len(message)) + message


def _header(number: int, length: int) -> bytes:
    return _varint(number << 3 | _LENGTH_DELIMITED) + _varint(length)


def _varint(value: int) -> bytes:
    digits = bytearray()
    while value > 0x7F:
        digits.append(value & 0x7F | 0x80)
        value >>= 7
    return bytes((*digits, value))


_HEADERS = [memo(partial(_header, number)) for number in range(_LARGEST_NUMBER + 1)]
