"""Every seed here is fixed, so these tests can't fail by bad luck."""

import math
from collections import Counter, defaultdict

import pytest

from brewhouse import rules
from brewhouse.game.draws import FairChance
from tests.record.test_spec import VECTORS

ENTROPY = [b"a" * 16, b"b" * 16]


def is_uniform(samples, kinds):
    """Pearson's test, in Wilson and Hilferty's normal form, at about one chance in 30,000."""
    counts = Counter(samples)
    expected, freedom = counts.total() / kinds, kinds - 1
    assert len(counts) <= kinds
    assert expected >= 10
    cells = [*counts.values(), *[0] * (kinds - len(counts))]
    statistic = sum((count - expected) ** 2 / expected for count in cells)
    spread = 2 / (9 * freedom)
    return ((statistic / freedom) ** (1 / 3) - (1 - spread)) / math.sqrt(spread) < 4


def draws(sides, count):
    chance = FairChance(b"seed", ENTROPY)
    return [chance.draw(f"thing/{number}", sides) for number in range(count)]


@pytest.mark.parametrize("sides", [2, 3, 9, 20, 32])
def test_every_result_is_equally_likely(sides):
    assert is_uniform(draws(sides, 20_000), sides)


def test_the_test_notices_a_die_that_is_loaded_once_in_twenty_rolls():
    rolls = draws(3, 20_000)
    rolls[::20] = [0] * 1_000
    assert not is_uniform(rolls, 3)


def test_there_is_no_modulo_bias_where_it_would_be_plainest():
    # Without rejection, the lowest third would come up half of the time.
    assert is_uniform([result >> 30 for result in draws(3 << 30, 3_000)], 3)


def test_real_deals_have_uniform_faces_and_deck_positions():
    ruleset = rules.builtin_rulesets()["standard"]
    seen = defaultdict(list)
    for game in range(1_000):
        state = rules.new_state(ruleset, 4, characters=True)
        rules.set_up(state, FairChance(game.to_bytes(32), ENTROPY * 2))
        places = {
            "die": (state.faces.values(), 3),
            "neighbouring dice": ([(state.faces[1], state.faces[2])], 9),
            "forest": (state.row, len(ruleset.forests)),
            "potion": (state.market, len(ruleset.potions)),
            "creature": (state.shown.values(), len(ruleset.creatures) // 4),
            "character": ([seat.character for seat in state.seats], 4),
            "first seat": ([state.first_seat], 4),
        }
        for name, (values, kinds) in places.items():
            for position, value in enumerate(values):
                seen[name, position, kinds].append(value)
    assert len(seen) == 24 + 1 + 5 + 4 + 4 + 4 + 1
    assert [place for place, values in seen.items() if not is_uniform(values, place[2])] == []


def test_no_two_ways_to_split_the_same_bytes_give_the_same_draws():
    splits = [
        ([b"ab", b"c"], "d"),
        ([b"a", b"bc"], "d"),
        ([b"abc", b""], "d"),
        ([b"ab", b""], "cd"),
    ]
    assert len({FairChance(b"s", each).draw(label, 1 << 32) for each, label in splits}) == 4


@pytest.mark.parametrize("sides", [0, (1 << 32) + 1])
def test_an_impossible_draw_is_refused(sides):
    with pytest.raises(ValueError, match="draw"):
        FairChance(b"seed", ENTROPY).draw("thing", sides)


def test_the_library_gives_the_published_draws():
    chance = FairChance(bytes.fromhex(VECTORS["seed"]), [*map(bytes.fromhex, VECTORS["entropy"])])
    for vector in VECTORS["draws"]:
        assert chance.draw(vector["label"], vector["n"]) == vector["draw"]
