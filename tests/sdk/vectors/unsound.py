"""Records that a verifier must not call sound, each with its verdict."""

from brewhouse.game.chain import commit_to
from brewhouse.game.draws import FairChance
from brewhouse.game.signing import SigningKey
from brewhouse.record import KeptReceipt
from brewhouse.rules.loading import builtin_ruleset
from brewhouse.v1.log_pb2 import PublicKey
from brewhouse.wire.framing import field
from tests.game.games import (
    KEY,
    SEED,
    ScriptedGame,
    entropy_of,
    parsed,
    signed_record,
)
from tests.record.forgeries import LoadedReferee, WeakKey, with_torsion
from tests.sdk.vectors.parts import Vector, lines_changed, paired_game, tiny_game


def _edited(script, version, edit):
    payloads = [*script.payloads]
    payloads[version - 1] = edit(payloads[version - 1])
    return signed_record(script.ruleset, payloads)


def _changed(script, version, change):
    content = script.contents()[version - 1]
    change(content)
    return _edited(script, version, lambda _: content.SerializeToString())


def unsound_vectors():
    game, forger = tiny_game(), SigningKey(bytes(32))
    other = tiny_game().back_to(4)
    other.do("resign", 1)

    paired, drawn = paired_game(), tiny_game().game.state.first_seat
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
        ("loaded-die", "One roll is not the draw.", tiny_game(referee=LoadedReferee).record()),
        (
            "other-die",
            "A true draw, under a label that the server picked.",
            _changed(game, 4, other_die),
        ),
        ("short-seed", "The seed has 1 byte.", tiny_game(seed=b"s").record()),
        (
            "long-seed",
            "HMAC would hash this seed to its commitment.",
            tiny_game(seed=bytes(65)).record(),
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
        ("small-order-key", "Anyone can sign with its key.", game.record(key=WeakKey())),
        (
            "broken-chain",
            "An entry has been taken out.",
            lines_changed(game.record(), lambda lines: lines.pop(3)),
        ),
        (
            "false-seal",
            "The seal is of another log.",
            lines_changed(
                game.record(),
                lambda lines: lines[-1].update(seal=parsed(other.record())[-1]["seal"]),
            ),
        ),
        (
            "misread",
            "The readable text is not the payload.",
            lines_changed(game.record(), misread),
        ),
        (
            "wrong-ruleset",
            "The header has other cards than entry 1 names.",
            signed_record(builtin_ruleset("tabletop@1"), game.payloads),
        ),
        ("two-histories", "Each is sound alone.", game.record() + other.record()),
    ]:
        yield Vector(name, about, "unsound", record)
    yield Vector(
        "against-the-rules",
        "A standing is wrong, which only the rules show.",
        "unsound",
        _changed(game, 5, lambda it: setattr(it.result.standings[0], "score", 9)),
        more={"needsRules": True},
    )
    yield Vector(
        "rewritten",
        "The server signed a receipt for another history.",
        "unsound",
        other.record(),
        (game.receipt(5),),
    )
    yield Vector(
        "other-entropy",
        "The join has other entropy than was sent.",
        "unsound",
        game.record(),
        (KeptReceipt(game.receipt(4), bytes(32), commit_to(SEED)),),
    )
    yield Vector(
        "framed-by-a-player",
        "A player has added a key to the header, and signed a false receipt.",
        "unmatched_receipts",
        game.record(keys=[KEY.public, forger.public]),
        (other.receipt(5, forger),),
        (KEY.public,),
    )
    stray = KeptReceipt(KEY.receipt("anothergame", 4, bytes(32)), bytes(32), commit_to(SEED))
    yield Vector(
        "receipt-for-another-game",
        "The join was answered with another game's receipt.",
        "unmatched_receipts",
        game.record(),
        (stray, game.receipt(5)),
    )
    yield Vector(
        "stranger-key",
        "The header lists the pinned key, which did not vouch for the sealer.",
        "unknown_key",
        game.record(key=forger, keys=[KEY.public, forger.public]),
        keys=(KEY.public,),
    )
    revoked = PublicKey(id=KEY.id, value=KEY.public.value, revoked=True)
    yield Vector(
        "revoked-key",
        "Its key may have been stolen.",
        "unknown_key",
        game.record(),
        keys=(revoked,),
    )
    yield Vector(
        "torsion-in-a-receipt",
        "Only a cofactored check accepts this signature.",
        "unreadable",
        game.record(),
        (with_torsion(game.receipt(5)),),
    )
    yield Vector("cut-short", "Its last line is cut.", "unreadable", game.record()[:-40])
    twice = game.record().replace(b'{"version":5,', b'{"version":4,"version":5,')
    yield Vector("name-twice", "A line has one name twice.", "unreadable", twice)
    yield Vector("not-a-record", "It is some other JSON.", "not_a_record", b'{"hello": "world"}\n')
