"""Archives are verified by pairing them again, so these digests must never change."""

import hashlib
import json

import pytest

from tests.tournament.desk import KNOCKOUT, LEAGUE, SWISS, Desk

VERSION_1 = {
    (SWISS, 11, 2, 6): "734a826f4d07188e",
    (SWISS, 203, 2, 4): "1eb11b404432d0fd",
    (SWISS, 11, 3, 5): "9d37f92c9583ec2c",
    (SWISS, 14, 4, 4): "2c636bd7d9369a67",
    (SWISS, 37, 4, 7): "a18a8c64cf797426",
    (SWISS, 5, 4, 5): "e68a2920450d5364",
    (LEAGUE, 9, 2, 9): "ae570775b2b51682",
    (LEAGUE, 15, 3, 7): "393498513c869e88",
    (LEAGUE, 21, 3, 4): "7cecc24528afc1f4",
    (LEAGUE, 16, 4, 5): "ba860e1ea0ff9ac3",
    (LEAGUE, 24, 4, 4): "826b0a3ee556339a",
    (LEAGUE, 24, 4, 7): "6209268cc6d4da55",
    (LEAGUE, 37, 4, 6): "e0b52e5d4ed1043f",
    (KNOCKOUT, 21, 2, 0): "6b684b1213af5499",
    (KNOCKOUT, 50, 3, 0): "0306b0e382610ead",
    (KNOCKOUT, 37, 4, 0): "e2d7afab13d17530",
}
VERSION_2 = {
    (SWISS, 11, 2, 6): "0b91725275b5c35c",
    (SWISS, 203, 2, 4): "055598cdc915594a",
    (SWISS, 11, 3, 5): "164f2b4c9bcc30ad",
    (SWISS, 14, 4, 4): "bd6f63c5d0fa08b0",
    (SWISS, 37, 4, 7): "3fee9c1aaf5884b1",
    (SWISS, 5, 4, 5): "da9870716a465b6e",
    (SWISS, 8, 2, 9): "2dcc9b10fc157fb9",
    (SWISS, 100, 3, 8): "c2d67a85c57c4e80",
    (SWISS, 26, 3, 9): "e33186ee1067415b",
    (LEAGUE, 9, 2, 9): "a8b3039a9050558f",
    (LEAGUE, 12, 2, 11): "0195f3629bed8d9c",
    (LEAGUE, 15, 3, 7): "7e53ac19a1b74831",
    (LEAGUE, 21, 3, 4): "45f471b7c629622b",
    (LEAGUE, 16, 4, 5): "f35056b42dd75230",
    (LEAGUE, 24, 4, 4): "4585138d01e0a33f",
    (LEAGUE, 37, 4, 6): "0f93df271d053b90",
    (KNOCKOUT, 21, 2, 0): "d36fbe9745f93521",
    (KNOCKOUT, 50, 3, 0): "dde6b930678dd0cc",
    (KNOCKOUT, 37, 4, 0): "0d5fbf6a9af1fda4",
}


class DeskOfVersion(Desk):
    def __init__(self, version, players, **settings):
        self._versions = {"format_version": version, "pairing_version": version}
        super().__init__(players, **settings)

    def add(self, *args, **fields):
        fields.get("created", {}).update(self._versions)
        super().add(*args, **fields)


def pairings_digest(version, format_, players, size, rounds):
    settings = {"table_size": size, "rounds": rounds, "top_cut": 8 if rounds else 0}
    desk = DeskOfVersion(version, players, format=format_, **settings).start()
    while round_ := desk.pair():
        desk.settle(lambda entrant: (entrant * 37 + round_.number * entrant**2) % 101)
        if round_.number == 2:
            desk.rule(drop=round_.entrants[0])
        if round_.number == 3 and not round_.knockout:
            desk.admit_newcomer()
    return hashlib.sha256(json.dumps(desk.tables()).encode()).hexdigest()[:16]


@pytest.mark.parametrize("case", VERSION_1, ids=str)
def test_version_1_pairs_as_the_first_release_did(case):
    assert pairings_digest(1, *case) == VERSION_1[case]


@pytest.mark.parametrize("case", VERSION_2, ids=str)
def test_version_2_pairs_as_it_always_has(case):
    assert pairings_digest(2, *case) == VERSION_2[case]
