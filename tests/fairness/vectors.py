"""Writes sdk/vectors: `python -m tests.fairness.vectors`. Its README has the format."""

import hashlib
import json
from pathlib import Path
from typing import NamedTuple

from google.protobuf.json_format import MessageToDict

from brewhouse import rules
from brewhouse.game.chain import commit_to, framed
from brewhouse.game.draws import FairChance
from brewhouse.game.referee import Referee
from brewhouse.game.signing import SigningKey, public_key
from brewhouse.record import KeptReceipt
from brewhouse.rules.ruleset import canonical_json
from brewhouse.v1.log_pb2 import PublicKey, Receipt, Signature
from brewhouse.wire.framing import field
from tests.game.games import (
    JOIN_MS,
    KEY,
    OTHER_KEY,
    SEED,
    ScriptedGame,
    entropy_of,
    joined,
    parsed,
    signed_record,
    successor_of,
)

FOLDER = Path(__file__).parents[2] / "sdk/vectors"
_FIELD_SIZE = 2**255 - 19
_GROUP_ORDER = 2**252 + 27742317777372353535851937790883648493


class Vector(NamedTuple):
    about: str
    verdict: str
    record: bytes
    receipts: tuple = ()
    keys: tuple = ()
    chance: str = "unproven"
    more: dict | None = None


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
    document = json.loads(rules.builtin_rulesets()["standard"].content)
    document["potions"][0]["points"] = 99
    return rules.ruleset_from_content(canonical_json(document))


class _WeakKey:
    """The neutral point, for which one signature fits every message."""

    public = public_key((1).to_bytes(32, "little"))

    def seal(self, *_):
        return Signature(key_id=self.public.id, value=self.public.value + bytes(32))


class _Loaded(Referee):
    def draw(self, label, sides):
        return (super().draw(label, sides) + (label == "roll/1/0/2/0")) % sides


def _game(seats="pp", **options):
    """Seat 0 pledges at version 2, seat 1 joins at 3, and seat 0 at 4. Seat 0 resigns at 5."""
    script = ScriptedGame(seats, **options)
    script.pledge(0)
    script.join(1)
    script.join(0)
    if script.game.seats[-1].awaited:
        script.do("time_out", after=JOIN_MS)
    script.do("resign", 0)
    return script


def _paired_game():
    return _game(tournament_id="cup", first_seat=1 - _game().game.state.first_seat)


def _joining(script, version=4):
    return KeptReceipt(script.receipt(version), entropy_of(0), commit_to(script.seed))


def _edited(script, version, edit):
    payloads = [*script.payloads]
    payloads[version - 1] = edit(payloads[version - 1])
    return signed_record(script.ruleset, payloads)


def _changed(script, version, change):
    content = script.contents()[version - 1]
    change(content)
    return _edited(script, version, lambda _: content.SerializeToString())


def _lines_changed(record, change):
    change(lines := parsed(record))
    return joined(lines)


def _sound():
    game, later = _game(), successor_of(KEY)
    proof = (_joining(game), game.receipt(3), game.receipt(5))
    yield (
        "pledged",
        Vector(
            "The receipt for version 3 has the other seat bound.",
            "sound",
            game.record(),
            proof,
            (KEY.public,),
            "proven",
        ),
    )
    yield (
        "joined-last",
        Vector("The order of joins proves nothing.", "sound", game.record(), (_joining(game),)),
    )
    yield (
        "receipt-too-early",
        Vector(
            "At version 2 the other seat could still choose.",
            "sound",
            game.record(),
            (_joining(game), game.receipt(2)),
        ),
    )
    yield (
        "receipt-too-late",
        Vector(
            "The receipt for version 3 says that it may have come after the entropy was sent.",
            "sound",
            game.record(),
            (_joining(game), KeptReceipt(game.receipt(3), late=True)),
        ),
    )
    yield (
        "no-entropy-kept",
        Vector(
            "Without the entropy, no receipt says whose seat is whose.",
            "sound",
            game.record(),
            (game.receipt(3), game.receipt(4)),
        ),
    )
    away = ScriptedGame("ppp", play_on=True)
    for step, seat in (("pledge", 0), ("pledge", 2), ("join", 1), ("join", 0)):
        getattr(away, step)(seat)
    away.do("time_out", after=JOIN_MS)
    away.do("call_off")
    yield (
        "pledged-and-stayed-away",
        Vector(
            "Seat 2 had the choice of two deals.",
            "sound",
            away.record(),
            (_joining(away, 5), away.receipt(4)),
        ),
    )
    restored = _game().back_to(4)
    restored.do("mark_restore")
    restored.do("resign", 0)
    yield (
        "restored",
        Vector(
            "A restore leaves chance unproven.",
            "sound",
            restored.record(),
            proof[:2],
            chance="restored",
        ),
    )
    old = ScriptedGame(format_version=1).deal()
    old.do("resign", 0)
    first_format = _lines_changed(old.record(), lambda lines: lines[0].update(formatVersion=1))
    yield (
        "format-1",
        Vector("As the first release wrote it.", "sound", first_format, (_joining(old, 2),)),
    )
    rotated = game.record(key=later, keys=[KEY.public, later.public])
    yield (
        "later-key",
        Vector(
            "The pinned key vouches for the one that sealed it.",
            "sound",
            rotated,
            proof,
            (KEY.public,),
            "proven",
        ),
    )
    cards = rigged_cards()
    yield (
        "other-cards",
        Vector(
            "A Potion is worth 99, under the name of the built-in cards.",
            "sound",
            _game(cards=cards).record(),
            more={"notTheBuiltIn": "standard"},
        ),
    )
    yield (
        "sandbox-seed",
        Vector("A sandbox's seed may be short.", "sound", _game(seed=b"s", sandbox=True).record()),
    )
    about = "A tournament has named the seat that the draw would not have."
    yield "first-seat", Vector(about, "sound", _paired_game().record())


def _unsound():
    game, forger = _game(), SigningKey(bytes(32))
    other = _game().back_to(4)
    other.do("resign", 1)

    paired, drawn = _paired_game(), _game().game.state.first_seat
    called = ScriptedGame(tournament_id="cup")
    called.do("call_time")
    called.do("call_off")

    def leave_tournament(content):
        content.create.ClearField("tournament_id")

    def named_twice(payload):
        return field(17, field(1, bytes(16))) + payload

    def unknown(content):
        content.create.MergeFromString(b"\x9a\x06\x01x")

    def other_die(content):
        roll = next(event.dice_rolled for event in content.events if event.HasField("dice_rolled"))
        label, entropy = "roll/1/0/7/0", [entropy_of(0), entropy_of(1)]
        roll.dice[0], roll.faces[0] = 7, 1 + FairChance(SEED, entropy).draw(label, 3)

    def misread(lines):
        lines[5]["content"]["seat"] = 1

    for name, about, record in [
        ("loaded-die", "One roll is not the draw.", _game(referee=_Loaded).record()),
        (
            "other-die",
            "A true draw, under a label that the server picked.",
            _changed(game, 4, other_die),
        ),
        ("short-seed", "The seed has 1 byte.", _game(seed=b"s").record()),
        (
            "long-seed",
            "HMAC would hash this seed to its commitment.",
            _game(seed=bytes(65)).record(),
        ),
        (
            "other-seed",
            "The seed is not the committed one.",
            _changed(game, 5, lambda it: setattr(it.result, "seed", bytes(32))),
        ),
        (
            "pledge-not-opened",
            "The join has other entropy than was pledged.",
            _changed(game, 2, lambda it: setattr(it.pledge, "value", bytes(32))),
        ),
        (
            "pledge-in-format-1",
            "Format 1 has no pledges.",
            _changed(game, 1, lambda it: setattr(it.create, "format_version", 1)),
        ),
        (
            "other-first-seat",
            "Another seat starts than entry 1 names.",
            _changed(paired, 1, lambda it: setattr(it.create, "first_seat", drawn)),
        ),
        (
            "first-seat-in-no-tournament",
            "Only a tournament names the first seat.",
            _changed(paired, 1, leave_tournament),
        ),
        (
            "time-called-in-no-tournament",
            "Only a tournament calls time.",
            _changed(called, 1, leave_tournament),
        ),
        ("field-twice", "A join gives its entropy twice.", _edited(game, 3, named_twice)),
        ("unknown-field", "Entry 1 has a field that no format has.", _changed(game, 1, unknown)),
        ("small-order-key", "Anyone can sign with its key.", game.record(key=_WeakKey())),
        (
            "broken-chain",
            "An entry has been taken out.",
            _lines_changed(game.record(), lambda lines: lines.pop(3)),
        ),
        (
            "false-seal",
            "The seal is of another log.",
            _lines_changed(
                game.record(),
                lambda lines: lines[-1].update(seal=parsed(other.record())[-1]["seal"]),
            ),
        ),
        (
            "misread",
            "The readable text is not the payload.",
            _lines_changed(game.record(), misread),
        ),
        (
            "wrong-ruleset",
            "The header has other cards than entry 1 names.",
            signed_record(rules.builtin_rulesets()["tabletop"], game.payloads),
        ),
        ("two-histories", "Each is sound alone.", game.record() + other.record()),
    ]:
        yield name, Vector(about, "unsound", record)
    yield (
        "against-the-rules",
        Vector(
            "A standing is wrong, which only the rules show.",
            "unsound",
            _changed(game, 5, lambda it: setattr(it.result.standings[0], "score", 9)),
            more={"needsRules": True},
        ),
    )
    yield (
        "rewritten",
        Vector(
            "The server signed a receipt for another history.",
            "unsound",
            other.record(),
            (game.receipt(5),),
        ),
    )
    yield (
        "other-entropy",
        Vector(
            "The join has other entropy than was sent.",
            "unsound",
            game.record(),
            (KeptReceipt(game.receipt(4), bytes(32), commit_to(SEED)),),
        ),
    )
    yield (
        "framed-by-a-player",
        Vector(
            "A player has added a key to the header, and signed a false receipt.",
            "unmatched_receipts",
            game.record(keys=[KEY.public, forger.public]),
            (other.receipt(5, forger),),
            (KEY.public,),
        ),
    )
    stray = KeptReceipt(KEY.receipt("anothergame", 4, bytes(32)), bytes(32), commit_to(SEED))
    yield (
        "receipt-for-another-game",
        Vector(
            "The join was answered with another game's receipt.",
            "unmatched_receipts",
            game.record(),
            (stray, game.receipt(5)),
        ),
    )
    yield (
        "stranger-key",
        Vector(
            "The header lists the pinned key, which did not vouch for the sealer.",
            "unknown_key",
            game.record(key=forger, keys=[KEY.public, forger.public]),
            keys=(KEY.public,),
        ),
    )
    revoked = PublicKey(id=KEY.id, value=KEY.public.value, revoked=True)
    yield (
        "revoked-key",
        Vector("Its key may have been stolen.", "unknown_key", game.record(), keys=(revoked,)),
    )
    yield (
        "torsion-in-a-receipt",
        Vector(
            "Only a cofactored check accepts this signature.",
            "unreadable",
            game.record(),
            (with_torsion(game.receipt(5)),),
        ),
    )
    yield "cut-short", Vector("Its last line is cut.", "unreadable", game.record()[:-40])
    twice = game.record().replace(b'{"version":5,', b'{"version":4,"version":5,')
    yield "name-twice", Vector("A line has one name twice.", "unreadable", twice)
    yield "not-a-record", Vector("It is some other JSON.", "not_a_record", b'{"hello": "world"}\n')


def files():
    made, index = {}, []
    for name, vector in (*_sound(), *_unsound()):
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
