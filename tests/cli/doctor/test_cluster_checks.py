from collections import Counter

import pytest

from brewhouse_cli.doctor.cluster_checks import check_spread, evening_out, partitions_by_primary
from brewhouse_cli.doctor.findings import ok, warn
from brewhouse_server.settings import Address
from brewhouse_server.store.topology import Shard, Topology


def split_at(*first_slots):
    return Topology([Shard(slot, Address("redis", n)) for n, slot in enumerate(first_slots, 1)])


def test_three_equal_ranges_of_slots_are_one_move_from_even():
    assert check_spread(split_at(0, 5461, 10923)) == warn(
        "The primaries hold 4, 5, 7 of the games' 16 partitions; to even them out, move slot "
        "14525 to redis:1."
    )


def test_an_even_spread_is_left_alone():
    assert check_spread(split_at(0, 6300, 11900)) == ok(
        "The primaries hold 5, 5, 6 of the games' 16 partitions."
    )


@pytest.mark.parametrize("count", range(2, 19))
def test_the_moves_even_out_any_number_of_primaries(count):
    topology = split_at(*(16384 * n // count for n in range(count)))
    holders = {key: at for at, held in partitions_by_primary(topology).items() for key in held}
    moves = evening_out(topology)

    counts = Counter((holders | dict(moves)).values())
    assert {counts[at] for at in topology.primaries} <= {16 // count, 16 // count + 1}
    assert len(dict(moves)) == len(moves)
