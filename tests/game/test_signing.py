from brewhouse.game import signing
from brewhouse.game.signing import receipt_is_signed, seal_is_signed, tournament_is_signed
from brewhouse.v1.log_pb2 import PublicKey, Receipt
from tests.game.games import KEY, OTHER_KEY
from tests.record.test_spec import VECTORS

HEAD = ("subject", 7, bytes(32))


def passes_as(signature, keys=(KEY.public,), head=HEAD):
    receipt = Receipt(game_id=head[0], version=head[1], hash=head[2], signature=signature)
    return [
        receipt_is_signed(keys, receipt),
        seal_is_signed(keys, signature, *head),
        tournament_is_signed(keys, signature, *head),
    ]


def test_a_signature_passes_only_for_its_own_purpose():
    assert passes_as(KEY.receipt(*HEAD).signature) == [True, False, False]
    assert passes_as(KEY.seal(*HEAD)) == [False, True, False]
    assert passes_as(KEY.sign_tournament(*HEAD)) == [False, False, True]


def test_a_signature_covers_the_id_the_version_and_the_hash():
    for head in [("other", 7, bytes(32)), ("subject", 8, bytes(32)), ("subject", 7, b"1" * 32)]:
        assert not any(passes_as(KEY.seal(*HEAD), head=head))


def test_a_key_cannot_borrow_anothers_id():
    seal = OTHER_KEY.seal(*HEAD)
    seal.key_id = KEY.id
    assert not any(passes_as(seal, [PublicKey(id=KEY.id, value=OTHER_KEY.public.value)]))


def test_the_library_gives_the_published_signatures():
    head = (VECTORS["id"], VECTORS["version"], bytes.fromhex(VECTORS["chain"][-1]["hash"]))
    made = [KEY.seal(*head), KEY.receipt(*head).signature, KEY.sign_tournament(*head)]
    assert [each.value.hex() for each in made] == list(VECTORS["signatures"].values())


def test_every_point_of_small_order_is_known_by_the_curves_own_equation():
    p = 2**255 - 19
    d = -121665 * pow(121666, -1, p)

    def doubled(y):
        x_squared = (y * y - 1) * pow(d * y * y + 1, -1, p)
        return (y * y + x_squared) * pow(1 - d * x_squared * y * y, -1, p) % p

    # Five values of y make up the eight points, and some can be spelt in a second way.
    assert len(signing._SMALL_ORDER_YS) == 5
    for y in signing._SMALL_ORDER_YS:
        assert doubled(doubled(doubled(y))) == 1
        for spelling in {y, y + 2**255, y + p if y < 19 else y}:
            assert signing.has_small_order(signing.public_key(spelling.to_bytes(32, "little")))
