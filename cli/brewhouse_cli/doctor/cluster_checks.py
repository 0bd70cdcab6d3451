"""Checks that a Cluster's primaries share the games."""

from typing import NamedTuple

from redis.crc import key_slot

from brewhouse_cli.doctor.findings import Finding, ok, warn
from brewhouse_engine.storage.keys import PARTITIONS
from brewhouse_matchmaking.keys import RESULTS
from brewhouse_server.settings import Address
from brewhouse_server.store.topology import Topology


class SlotMove(NamedTuple):
    key: str
    """One of those in the slot."""
    target: Address


def check_spread(topology: Topology) -> Finding:
    counts = ", ".join(str(len(held)) for held in partitions_by_primary(topology).values())
    state = f"The primaries hold {counts} of the games' {len(PARTITIONS)} partitions"
    moves = [f"slot {key_slot(key.encode())} to {target}" for key, target in evening_out(topology)]
    return (
        warn(f"{state}; to even them out, move {', '.join(moves)}.") if moves else ok(f"{state}.")
    )


def partitions_by_primary(topology: Topology) -> dict[Address, list[str]]:
    """A key stands for each partition."""
    held: dict[Address, list[str]] = {primary: [] for primary in topology.primaries}
    for partition in PARTITIONS:
        held[topology.primary_of(partition.outbox)].append(partition.outbox)
    return held


def evening_out(topology: Topology) -> list[SlotMove]:
    """The fewest moves that leave no primary with two more partitions than another."""
    held, matchmaking = partitions_by_primary(topology), topology.primary_of(RESULTS)
    moves: list[SlotMove] = []
    while True:
        by_load = sorted(held, key=lambda primary: (len(held[primary]), primary == matchmaking))
        lightest, heaviest = by_load[0], by_load[-1]
        if len(held[heaviest]) - len(held[lightest]) < 2:
            return moves
        held[lightest].append(key := held[heaviest].pop())
        moves.append(SlotMove(key, lightest))
