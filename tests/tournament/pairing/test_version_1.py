"""Archives are verified by pairing them again, so these digests must never change."""

import hashlib
import json

import pytest

from tests.tournament.desk import KNOCKOUT, LEAGUE, SWISS, Desk

DIGESTS = {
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


def pairings_digest(format_, players, size, rounds):
    cut = 8 if rounds else 0
    desk = Desk(players, format=format_, table_size=size, rounds=rounds, top_cut=cut).start()
    while round_ := desk.pair():
        desk.settle(lambda entrant: (entrant * 37 + round_.number * entrant**2) % 101)
        if round_.number == 2:
            desk.rule(drop=round_.entrants[0])
        if round_.number == 3 and not round_.knockout:
            desk.admit_newcomer()
    return hashlib.sha256(json.dumps(desk.tables()).encode()).hexdigest()[:16]


@pytest.mark.parametrize("case", DIGESTS, ids=str)
def test_pairings_are_those_of_the_first_release(case):
    assert pairings_digest(*case) == DIGESTS[case]
