import json
from base64 import b64encode, urlsafe_b64encode

import pytest
from google.protobuf.json_format import MessageToDict, MessageToJson

from brewhouse.record import KeptReceipt, NotARecordError, read_keys, read_receipts
from brewhouse.v1 import game_pb2
from tests.game.games import KEY, OTHER_KEY

RECEIPT = KEY.receipt("game", 2, bytes(32))
BARE = KeptReceipt(RECEIPT)
JOINING = KeptReceipt(RECEIPT, b"e" * 16, b"c" * 32)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (JOINING.line() + BARE.line(), [JOINING, BARE]),
        (MessageToJson(RECEIPT), [BARE]),
        (MessageToJson(RECEIPT, preserving_proto_field_name=True), [BARE]),
        (MessageToJson(game_pb2.JoinGameResponse(game={"id": "game"}, receipt=RECEIPT)), [BARE]),
        (json.dumps([MessageToDict(RECEIPT)] * 2), [BARE, BARE]),
    ],
    ids=["kept", "bare", "snake case", "reply", "list"],
)
def test_receipts_are_read_as_people_keep_them(tmp_path, text, expected, encoding):
    (tmp_path / "kept").write_text(text, encoding)
    assert read_receipts(tmp_path / "kept") == expected


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        "{}",
        "3",
        "{",
        "[" * 100_000,
        '{"receipt": 3}',
        '{"version": "x"}',
        " " * 2_000_000,
    ],
    ids=lambda text: text[:12],
)
def test_anything_else_is_refused_by_name(tmp_path, text):
    (tmp_path / "kept").write_text(text)
    with pytest.raises(NotARecordError, match="kept is not a file of receipts"):
        read_receipts(tmp_path / "kept")
    with pytest.raises(NotARecordError, match="kept is not a whole public key"):
        read_keys(str(tmp_path / "kept"))


def test_a_key_is_read_in_each_spelling_and_from_a_file(tmp_path):
    value, file = KEY.public.value, tmp_path / "key"
    for text in (value.hex(), b64encode(value).decode(), urlsafe_b64encode(value).decode()[:-1]):
        file.write_text(text + "\n")
        assert read_keys(text) == read_keys(str(file)) == [KEY.public]
    file.write_text(MessageToJson(game_pb2.ListKeysResponse(keys=[KEY.public, OTHER_KEY.public])))
    assert read_keys(str(file)) == [KEY.public, OTHER_KEY.public]


def test_a_keys_id_is_too_short_to_pin():
    with pytest.raises(NotARecordError, match="whole public key"):
        read_keys(KEY.id)
