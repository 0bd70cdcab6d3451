"""Plays games on a real cluster of three nodes, through failovers, and checks every receipt."""

import argparse
import asyncio
import sys

from brewhouse.client import Client
from tests.chaos.ledger import Ledger
from tests.chaos.players import Players
from tests.chaos.run import audit, play_through
from tests.pods.cluster import NAMESPACE, Cluster
from tests.pods.faults import Faults

parser = argparse.ArgumentParser(
    prog="make test-pods ARGS=",
    description=f"{__doc__} It makes the namespace {NAMESPACE}, and deletes it afterwards. It "
    "cordons nodes and cuts them off, so use a cluster that nothing else needs.",
    formatter_class=argparse.ArgumentDefaultsHelpFormatter,
)
add = parser.add_argument
add("--context", required=True, help="the cluster, by its name in kubectl")
add("--image", default="brewhouse:dev", help="an image that its nodes have, or can pull")
add("--node-address", help="a node's address, if this machine can't reach Services' own")
add("--rounds", type=int, default=4, help="of eight faults each")
add("--only", help="bring just the fault with this name, once in each round")
add("--cut", default="docker network disconnect kind {node}", help="cuts a node off")
add("--mend", default="docker network connect kind {node}", help="brings it back")
asked = parser.parse_args()


async def keep_playing(players):
    """A fault can outlast a game, and must never find the server idle."""
    while not players.hurry:
        if players.playing < 5:
            players.start_game()
        await asyncio.sleep(0.5)


async def play(cluster):
    ledger = Ledger()
    http, grpc = cluster.gateway(asked.node_address)
    players = Players([(http, grpc)], ledger, seed=1, think_seconds=0.25)
    faults = Faults(cluster, ledger, asked.cut, asked.mend)
    plan = [getattr(faults, asked.only)] * asked.rounds if asked.only else faults.plan(asked.rounds)
    playing = asyncio.create_task(keep_playing(players))
    await play_through(plan, len(plan), players, ledger, say=lambda line: print(line, flush=True))
    await playing
    async with Client(http) as client:
        await audit(client, ledger, players.games)
    print(
        f"{len(plan)} faults, {faults.promotions} of which left a new primary: {ledger.summary()}"
    )
    return bool(ledger.problems)


cluster = Cluster(asked.context)
cluster.create()
try:
    cluster.apply(asked.image)
    sys.exit(asyncio.run(play(cluster)))
finally:
    cluster.delete()
