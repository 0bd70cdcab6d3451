"""A second reading of docs/log-format.md. It imports nothing of ours, so it holds the page to the
vectors and to the golden records, which test_golden.py holds the library to in turn."""

import gzip
import hmac
import itertools
import json
from base64 import b64decode
from collections import Counter
from hashlib import sha256
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

PAGE = (Path(__file__).parents[2] / "docs/log-format.md").read_text("utf-8")
VECTORS = json.loads(PAGE.split("```json")[1].split("```")[0])
PRIVATE = Ed25519PrivateKey.from_private_bytes(bytes.fromhex(VECTORS["privateKey"]))
GOLDEN = sorted(Path(__file__).with_name("golden").iterdir())


def frame(data):
    return len(data).to_bytes(4) + data


def sign(purpose, subject, version, head):
    return PRIVATE.sign(
        frame(purpose.encode()) + frame(subject.encode()) + version.to_bytes(4) + head
    )


def draw(seed, entropy, label, n):
    """The draw, and the attempt that gave it."""
    start = frame(b"brewhouse/draw/1") + len(entropy).to_bytes(4) + b"".join(map(frame, entropy))
    for attempt in itertools.count():
        message = start + frame(label.encode()) + attempt.to_bytes(4)
        sample = int.from_bytes(hmac.digest(seed, message, "sha256")[:4])
        if sample < 2**32 - 2**32 % n:
            return sample % n, attempt
    raise AssertionError


def test_the_vectors_for_hashes_and_signatures():
    head = bytes(32)
    for link in VECTORS["chain"]:
        head = sha256(head + bytes.fromhex(link["payload"])).digest()
        assert head.hex() == link["hash"]
    assert sha256(VECTORS["requestId"].encode()).hexdigest()[:16] == VECTORS["requestDigest"]
    public = PRIVATE.public_key().public_bytes_raw()
    assert (public.hex(), sha256(public).hexdigest()[:16]) == (
        VECTORS["publicKey"],
        VECTORS["keyId"],
    )
    for purpose, signature in VECTORS["signatures"].items():
        assert sign(purpose, VECTORS["id"], VECTORS["version"], head).hex() == signature


def test_the_vectors_for_draws():
    seed, entropy = bytes.fromhex(VECTORS["seed"]), [*map(bytes.fromhex, VECTORS["entropy"])]
    assert sha256(seed).hexdigest() == VECTORS["commitment"]
    pledged = frame(b"brewhouse/pledge/1") + frame(VECTORS["id"].encode()) + (2).to_bytes(4)
    assert sha256(pledged + entropy[2]).hexdigest() == VECTORS["pledgeOfSeat2"]
    for vector in VECTORS["draws"]:
        drawn, attempt = draw(seed, entropy, vector["label"], vector["n"])
        assert drawn == vector["draw"]
    assert attempt > 0


class Dealer:
    """Follows the page's table of labels through a game's events."""

    def __init__(self, cards, seed, entropy, first_seat):
        self.cards, self.seed, self.entropy, self.first_seat = cards, seed, entropy, first_seat
        self.counts, self.round, self.checked = Counter(), 0, 0
        self.characters = [
            f"CHARACTER_{name}" for name in ("TAMER", "ALCHEMIST", "WARDEN", "CLIMBER")
        ]
        self.decks = {"potion": list(range(1, len(cards["potions"]) + 1))}
        for card, forest in enumerate(cards["forests"], 1):
            if forest["min_players"] <= len(entropy):
                self.decks.setdefault("forest", []).append(card)
        for card, creature in enumerate(cards["creatures"], 1):
            self.decks.setdefault(f"creature/{creature['season']}", []).append(card)

    def expect(self, shown, label, options):
        assert shown == options.pop(draw(self.seed, self.entropy, label, len(options))[0]), label
        self.checked += 1

    def expect_card(self, card, deck):
        self.expect(card, f"{deck}/{self.counts[deck]}", self.decks[deck])
        self.counts[deck] += 1

    def expect_roll(self, seat, dice, faces, cause=None):
        self.counts["reroll"] += cause is not None
        reroll = 0 if cause is None else self.counts["reroll"]
        forage, element = (self.cards["numbers"][f"{kind}_dice"] for kind in ("forage", "element"))
        for die, face in zip(dice, faces, strict=True):
            is_forage = (die - 1) % (forage + element) < forage
            sides = ["LEAF", "STONE", "BRANCH"] if is_forage else ["WATER", "FIRE", "WIND"]
            self.expect(
                face.removeprefix("FACE_"), f"roll/{self.round}/{seat}/{die}/{reroll}", sides
            )

    def see(self, event):
        match event:
            case {"characterDealt": {"seat": seat, "character": character}}:
                self.expect(character, f"character/{seat}", self.characters)
            case {"roundStarted": {"round": number, "firstSeat": seat}}:
                self.round = number
                if self.round == 1 and self.first_seat is not None:
                    assert seat == self.first_seat
                elif self.round == 1:
                    self.expect(seat, "first-seat", list(range(len(self.entropy))))
            case {"forestDealt": {"forest": card}}:
                self.expect_card(card, "forest")
            case {"potionDealt": {"revealed": True}}:
                pass
            case {"potionDealt": {"potion": card}} | {"potionRevealed": {"potion": card}}:
                self.expect_card(card, "potion")
            case {"potionsRecycled": {"potions": cards}}:
                self.decks["potion"] = sorted(self.decks["potion"] + cards)
            case {"creatureShown": {"creature": card}}:
                self.expect_card(card, f"creature/{self.cards['creatures'][card - 1]['season']}")
            case {"diceRolled": roll}:
                self.expect_roll(**roll)


@pytest.mark.parametrize("path", GOLDEN, ids=lambda path: path.name)
def test_the_page_is_enough_to_check_a_records_chain_seal_and_draws(path):
    header, *entries = map(json.loads, gzip.decompress(path.read_bytes()).splitlines())
    head = bytes(32)
    for entry in entries:
        head = sha256(head + b64decode(entry["payload"])).digest()
        assert head == b64decode(entry["hash"])
    seal = sign("brewhouse/seal/1", header["gameId"], header["entryCount"], head)
    assert seal == b64decode(entries[-1]["seal"]["value"])

    contents = [entry["content"] for entry in entries]
    create, seed = contents[0]["create"], b64decode(contents[-1]["result"]["seed"])
    assert sha256(seed).digest() == b64decode(create["seedCommitment"])
    assert sha256(header["ruleset"].encode()).digest() == b64decode(create["rulesetHash"])
    joins = {
        each["seat"]: b64decode(each["join"]["entropy"]) for each in contents if "join" in each
    }
    entropy = [joins.get(seat, b"") for seat in range(len(create["occupants"]))]
    dealer = Dealer(json.loads(header["ruleset"]), seed, entropy, create.get("firstSeat"))
    for content in contents:
        for event in content.get("events", []):
            dealer.see(event)
    assert dealer.checked >= 24
