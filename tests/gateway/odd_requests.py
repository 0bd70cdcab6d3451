"""Makes requests from a seed: some sensible, some odd, and some that are not requests at all."""

import json
import math

from google.protobuf.descriptor import FieldDescriptor as Field
from google.protobuf.json_format import MessageToDict

# None is a URL with a host, so no webhook that is made from one has anywhere to go.
TEXTS = (
    *("", " ", "1", "0-0", "-1", "standard", "Ada", "a" * 24, "x" * 65, "y" * 3000, "9" * 5000),
    *("\0", "\r\n", "{p0}", "*", "../..", "%s {0}", "=1+1", "\u202e", "\u0663", "ß\ufb01", "👩‍🍳"),
    *("https://", "https://[", "e30.e30.", "bhr1.....0.", "18446744073709551616-0", ";"),
)
BYTES = (b"", b"\0", bytes(16), bytes(32), b"\xff" * 65, b"name\nDee\n", b"PK\x03\x04", b"\xff\xfe")
FLOATS = (0.0, 1.0, -1.0, 0.1, 1e30, math.inf, -math.inf, math.nan)
EDGES = {
    Field.CPPTYPE_INT32: (-1, 2**31 - 1, -(2**31)),
    Field.CPPTYPE_UINT32: (1000, 2**31, 2**32 - 1),
    Field.CPPTYPE_INT64: (-1, 2**63 - 1, -(2**63)),
    Field.CPPTYPE_UINT64: (1000, 2**63, 2**64 - 1),
}
WRONG_JSON = (None, True, -1, 1.5, 1e308, 2**70, "", "NaN", "\ud800", [], [None], [[]], {}, {"": 1})
NOT_OBJECTS = (b"null", b"[]", b'""', b"1e999", b"\xff\xfe", b"{", b"[" * 5000, b"9" * 5000)


def odd_request(rng, kind, ids, as_json):
    request = kind()
    fill(rng, request, ids)
    if not as_json:
        data = request.SerializeToString()
        return _damaged(rng, data) if rng.random() < 0.2 else data
    document = MessageToDict(request, preserving_proto_field_name=rng.random() < 0.5)
    roll = rng.random()
    if roll < 0.25:
        _misuse(rng, document, kind.DESCRIPTOR)
    data = json.dumps(document).encode()
    if roll > 0.9:
        return rng.choice((_damaged(rng, data), rng.choice(NOT_OBJECTS)))
    return data


def fill(rng, message, ids):
    # Most requests are odd in few places, or none would get past its first check.
    oddness = rng.choice((0.1, 0.3, 0.8))
    for field in message.DESCRIPTOR.fields:
        needed = field.name in ids or field.name == "request_id"
        if rng.random() > (0.95 if needed else 0.6):
            continue
        place = getattr(message, field.name)
        count = rng.choice((1, 1, 2, 3, 30))
        if field.message_type and field.message_type.GetOptions().map_entry:
            key, value = field.message_type.fields
            if value.message_type:
                fill(rng, place[_value(rng, key, ids, True)], ids)
            else:
                place[_value(rng, key, ids, True)] = _value(rng, value, ids, True)
        elif field.message_type is None:
            values = [_value(rng, field, ids, rng.random() < oddness) for _ in range(count)]
            if field.is_repeated:
                place.extend(values)
            else:
                setattr(message, field.name, values[0])
        elif field.is_repeated:
            for _ in range(min(count, 3)):
                fill(rng, place.add(), ids)
        else:
            place.SetInParent()
            fill(rng, place, ids)


def _value(rng, field, ids, odd):
    if field.name in ids and not odd:
        return ids[field.name]
    if field.type == Field.TYPE_BYTES:
        return rng.choice(BYTES)
    if field.type == Field.TYPE_STRING:
        others = [value for value in ids.values() if isinstance(value, str)]
        plain = "standard" if field.name == "ruleset" else f"r{rng.randrange(1000)}"
        return rng.choice(rng.choice((TEXTS, TEXTS, others or TEXTS))) if odd else plain
    if field.type == Field.TYPE_BOOL:
        return rng.random() < 0.5
    if field.enum_type:
        return rng.choice((-1, 99) if odd else [value.number for value in field.enum_type.values])
    if field.cpp_type in EDGES:
        return rng.choice(EDGES[field.cpp_type]) if odd else rng.randrange(5)
    return rng.choice(FLOATS) if odd else 1.0


def _misuse(rng, document, descriptor):
    """Gives one field, at any depth, a value of the wrong kind."""
    field = rng.choice([*descriptor.fields, None])
    name = field.json_name if field else "unknown"
    if isinstance(document.get(name), dict) and rng.random() < 0.6:
        _misuse(rng, document[name], field.message_type)
    else:
        document[name] = rng.choice(WRONG_JSON)


def _damaged(rng, data):
    at = rng.randrange(len(data) + 1)
    cut, changed = data[:at], data[:at] + rng.randbytes(1) + data[at + 1 :]
    return rng.choice((cut, changed, data + data, rng.randbytes(12), b"\x0b" * 300))
