"""Private: translates between the values of `brewhouse.rules` and the API's protobuf messages."""

from brewhouse.wire.board import BoardEncoder, encode_board, encode_hand, serialized_parts
from brewhouse.wire.board_parts import encode_score
from brewhouse.wire.moves import (
    MalformedActionError,
    UnknownEventError,
    action_bytes,
    decode_action,
    decode_event,
    encode_action,
    encode_event,
    event_bytes,
    event_from_bytes,
)
from brewhouse.wire.ruleset import encode_ruleset

__all__ = [
    "BoardEncoder",
    "MalformedActionError",
    "UnknownEventError",
    "action_bytes",
    "decode_action",
    "decode_event",
    "encode_action",
    "encode_board",
    "encode_event",
    "encode_hand",
    "encode_ruleset",
    "encode_score",
    "event_bytes",
    "event_from_bytes",
    "serialized_parts",
]
