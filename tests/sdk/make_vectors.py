"""Writes sdk/vectors: `python -m tests.sdk.make_vectors`. Its README has the format."""

import json
from pathlib import Path

from google.protobuf.json_format import MessageToDict

from brewhouse.record import KeptReceipt
from tests.sdk.vectors.sound import sound_vectors
from tests.sdk.vectors.unsound import unsound_vectors

FOLDER = Path(__file__).parents[2] / "sdk/vectors"


def files():
    made, index = {}, []
    for vector in (*sound_vectors(), *unsound_vectors()):
        name = vector.name
        given = {"record": f"{name}.jsonl"}
        made[given["record"]] = vector.record.decode()
        if vector.receipts:
            kept = [
                one if isinstance(one, KeptReceipt) else KeptReceipt(one) for one in vector.receipts
            ]
            made[given.setdefault("receipts", f"{name}.receipts.jsonl")] = "".join(
                one.line() for one in kept
            )
        if vector.keys:
            listed = {"keys": list(map(MessageToDict, vector.keys))}
            made[given.setdefault("keys", f"{name}.keys.json")] = json.dumps(listed) + "\n"
        chance = {"chance": vector.chance} if vector.verdict == "sound" else {}
        expected = {"verdict": vector.verdict, **chance, **(vector.more or {})}
        index.append({"name": name, "about": vector.about, **given, **expected})
    return made | {
        "index.json": json.dumps({"formatVersion": 1, "vectors": index}, indent=1) + "\n"
    }


if __name__ == "__main__":
    for name, text in files().items():
        (FOLDER / name).write_text(text)
