"""Records that a verifier must accept, each with what it proves of chance."""

from brewhouse.record import KeptReceipt
from tests.game.games import (
    JOIN_MS,
    KEY,
    ScriptedGame,
    successor_of,
)
from tests.record.forgeries import rigged_cards
from tests.sdk.vectors.parts import Vector, joining_receipt, lines_changed, paired_game, tiny_game


def sound_vectors():
    game, later = tiny_game(), successor_of(KEY)
    proof = (joining_receipt(game), game.receipt(3), game.receipt(5))
    yield Vector(
        "pledged",
        "The receipt for version 3 has the other seat bound.",
        "sound",
        game.record(),
        proof,
        (KEY.public,),
        "proven",
    )
    yield Vector(
        "joined-last",
        "The order of joins proves nothing.",
        "sound",
        game.record(),
        (joining_receipt(game),),
    )
    yield Vector(
        "receipt-too-early",
        "At version 2 the other seat could still choose.",
        "sound",
        game.record(),
        (joining_receipt(game), game.receipt(2)),
    )
    yield Vector(
        "receipt-too-late",
        "The receipt for version 3 says that it may have come after the entropy was sent.",
        "sound",
        game.record(),
        (joining_receipt(game), KeptReceipt(game.receipt(3), late=True)),
    )
    yield Vector(
        "no-entropy-kept",
        "Without the entropy, no receipt says whose seat is whose.",
        "sound",
        game.record(),
        (game.receipt(3), game.receipt(4)),
    )
    away = ScriptedGame("ppp", play_on=True)
    for step, seat in (("pledge", 0), ("pledge", 2), ("join", 1), ("join", 0)):
        getattr(away, step)(seat)
    away.do("time_out", after=JOIN_MS)
    away.do("call_off")
    yield Vector(
        "pledged-and-stayed-away",
        "Seat 2 had the choice of two deals.",
        "sound",
        away.record(),
        (joining_receipt(away, 5), away.receipt(4)),
    )
    restored = tiny_game().back_to(4)
    restored.do("mark_restore")
    restored.do("resign", 0)
    yield Vector(
        "restored",
        "A restore leaves chance unproven.",
        "sound",
        restored.record(),
        proof[:2],
        chance="restored",
    )
    old = ScriptedGame(format_version=1).deal()
    old.do("resign", 0)
    first_format = lines_changed(old.record(), lambda lines: lines[0].update(formatVersion=1))
    yield Vector(
        "format-1",
        "As the first release wrote it.",
        "sound",
        first_format,
        (joining_receipt(old, 2),),
    )
    rotated = game.record(key=later, keys=[KEY.public, later.public])
    yield Vector(
        "later-key",
        "The pinned key vouches for the one that sealed it.",
        "sound",
        rotated,
        proof,
        (KEY.public,),
        "proven",
    )
    cards = rigged_cards()
    yield Vector(
        "other-cards",
        "A Potion is worth 99, under the name of the built-in cards.",
        "sound",
        tiny_game(cards=cards).record(),
        more={"notTheBuiltIn": "standard"},
    )
    yield Vector(
        "sandbox-seed",
        "A sandbox's seed may be short.",
        "sound",
        tiny_game(seed=b"s", sandbox=True).record(),
    )
    about = "A tournament has named the seat that the draw would not have."
    yield Vector("first-seat", about, "sound", paired_game().record())
