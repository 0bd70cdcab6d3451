import math

from hypothesis import given, settings
from hypothesis import strategies as st

from brewhouse_matchmaking.queue.grouping import Candidate, find_groups


def candidate(name, *counts, at=0, rating=0, bots_at=math.inf):
    return Candidate(f"ticket-{name}", name, counts or (2,), at, at, rating, bots_at)


def tables(candidates, *, now=0, blocks=None):
    """Each table as its players' names, with a star for each bot."""
    return [
        "".join(seated.player_id for seated in group.candidates) + "*" * group.bot_count
        for group in find_groups(candidates, blocks or {}, now)[0]
    ]


def test_casual_tickets_meet_in_order_of_arrival():
    candidates = [candidate(name, at=at) for name, at in zip("edcba", [5, 4, 3, 2, 1], strict=True)]
    assert tables(candidates, now=5) == ["ab", "cd"]


def test_a_ticket_gets_the_largest_table_that_can_be_filled():
    assert tables([candidate(name, 2, 3, 4) for name in "abc"]) == ["abc"]


def test_a_ticket_that_cannot_be_seated_holds_up_nobody():
    assert tables([candidate("a", 4), candidate("b", 2, 4, at=1), candidate("c", 2, at=2)]) == [
        "bc"
    ]


def test_the_nearest_rating_is_chosen_over_an_older_one():
    candidates = [candidate("a", rating=1500), candidate("b", at=1, rating=1590)]
    assert tables([*candidates, candidate("c", at=2, rating=1480)], now=2) == ["ac"]


def test_of_equal_ratings_the_oldest_is_chosen():
    candidates = [candidate("a", rating=1560), candidate("c", at=2, rating=1500)]
    assert tables([*candidates, candidate("b", at=1, rating=1500)], now=2) == ["ab"]


def test_the_window_widens_with_the_wait():
    candidates = [candidate("a", rating=1500), candidate("b", rating=1850)]
    assert tables(candidates, now=10_000) == []
    assert tables(candidates, now=20_000) == ["ab"]


def test_players_however_far_apart_meet_within_a_minute():
    candidates = [candidate("a", rating=-2000), candidate("b", at=59_000, rating=9000)]
    assert tables(candidates, now=59_000) == ["ab"]


def test_a_block_works_in_both_directions_and_between_any_two_seats():
    candidates = [candidate(name, 3, at=at) for at, name in enumerate("abcde")]
    assert tables(candidates, blocks={"b": {"a"}, "c": {"d"}}) == ["ace"]


def test_a_ticket_that_did_not_ask_for_bots_never_gets_one():
    assert tables([candidate("a", 4), candidate("b", 4, bots_at=0)], now=10**9) == ["b***"]


def test_bots_come_only_after_the_wait():
    candidates = [candidate("a", 3, 4, bots_at=30_000), candidate("b", 3, 4, at=1, bots_at=30_001)]
    assert tables(candidates, now=29_999) == []
    assert tables(candidates, now=30_000) == ["a**"]
    assert tables(candidates, now=30_001) == ["ab*"]


def test_players_are_preferred_to_bots():
    assert tables([candidate("a", bots_at=0), candidate("b", at=1)], now=1) == ["ab"]


@settings(max_examples=60)
@given(
    st.lists(
        st.tuples(st.sets(st.integers(2, 4), min_size=1), st.integers(1000, 2000)), max_size=25
    )
)
def test_nobody_sits_twice_or_at_a_size_they_refuse_and_no_table_is_left_unmade(wishes):
    candidates = [
        candidate(str(at), *counts, at=at, rating=rating)
        for at, (counts, rating) in enumerate(wishes)
    ]
    groups, left = find_groups(candidates, {}, now_ms=60_000)

    seated = [one for group in groups for one in group.candidates]
    assert len(seated) == len(set(seated))
    assert all(
        len(group.candidates) in one.player_counts for group in groups for one in group.candidates
    )
    assert set(left) == set(candidates) - set(seated)
    assert all(sum(size in one.player_counts for one in left) < size for size in (2, 3, 4))
