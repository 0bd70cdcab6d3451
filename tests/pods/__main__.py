"""Plays games on a real cluster of three nodes, through failovers, and checks every receipt."""

import argparse
import asyncio
import functools
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

from brewhouse.client import Client
from tests.chaos.ledger import Ledger
from tests.chaos.players import Players
from tests.chaos.run import audit, play_through
from tests.pods.backups import set_up_backups
from tests.pods.callers import Callers
from tests.pods.cluster import NAMESPACE, Cluster
from tests.pods.faults import Faults

parser = argparse.ArgumentParser(
    prog="make test-pods ARGS=",
    description=f"{__doc__} It makes the namespace {NAMESPACE}, and deletes it afterwards. It "
    "changes DNS, cordons nodes and cuts them off, so use a cluster that nothing else needs.",
    formatter_class=argparse.ArgumentDefaultsHelpFormatter,
)
add = parser.add_argument
add("--context", required=True, help="the cluster, by its name in kubectl")
add("--image", default="brewhouse:dev", help="an image that its nodes have, or can pull")
add("--upgrade-from", type=Path, help="a release's checkout, to deploy first and upgrade from")
add("--old-image", default="brewhouse:released", help="that release's image")
add("--node-address", help="a node's address, if this machine can't reach Services' own")
add("--own-address", help="this machine's, as pods see it; with it, a restore from S3 is tried")
add("--rounds", type=int, default=4, help="of nine faults each")
add("--only", help="bring just the fault with this name, once in each round")
add("--cut", default="docker network disconnect kind {node}", help="cuts a node off")
add("--mend", default="docker network connect kind {node}", help="brings it back")
add(
    "--cache-dns",
    default="kubectl --context {context} -n kube-system get configmap coredns -o yaml | "
    "sed -E '/^ *disable (success|denial) /d' | kubectl --context {context} replace -f -",
    help="a shell command that makes DNS cache the cluster's names",
)
asked = parser.parse_args()


async def keep_playing(players):
    """A fault can outlast a game, and must never find the server idle."""
    while not players.hurry:
        if players.playing < 5:
            players.start_game()
        await asyncio.sleep(0.5)


def counting_calls(fault, callers, ledger):
    @functools.wraps(fault)
    def counted():
        callers.start_counting()
        fault()
        print(f"     {callers.summary()}", flush=True)
        if fault.__name__ == "restart_the_services" and callers.failures:
            ledger.problems.append("A rolling restart of the services failed calls.")

    return counted


async def play(cluster, backups):
    ledger = Ledger()
    http, grpc = cluster.gateway(asked.node_address)
    players = Players([(http, grpc)], ledger, seed=1, think_seconds=0.25)
    faults = Faults(cluster, ledger, asked.image, asked.cut, asked.mend)
    plan = [getattr(faults, asked.only)] * asked.rounds if asked.only else faults.plan(asked.rounds)

    def upgrade():
        faults.upgrade()
        players.pledge = None

    if asked.upgrade_from:
        players.pledge = False
        plan.insert(0, upgrade)
    else:
        faults.settle()
    playing = asyncio.create_task(keep_playing(players))
    async with Callers(http, grpc) as callers:
        plan = [counting_calls(fault, callers, ledger) for fault in plan]
        say = functools.partial(print, flush=True)
        await play_through(plan, len(plan), players, ledger, say=say)
    await playing
    async with Client(http) as client:
        await audit(client, ledger, players.games)
    print(
        f"{len(plan)} faults, {faults.promotions} of which left a new primary: {ledger.summary()}"
    )
    print(f"An admin's command in a pod: {cluster.run_an_admin_command()}", end="", flush=True)
    if backups:
        backups.lose_everything_and_restore(backups.take())
        async with Client(http) as client:
            await audit(client, ledger, players.games)
        print(f"After the restore: {ledger.summary()}")
    return bool(ledger.problems)


cluster = Cluster(asked.context)
cluster.create()
with ExitStack() as exits:
    exits.callback(cluster.delete)
    backups = None
    if asked.own_address:
        backups = exits.enter_context(set_up_backups(cluster, asked.own_address))
    subprocess.run(asked.cache_dns.format(context=asked.context), shell=True, check=True)
    if asked.upgrade_from:
        cluster.apply(asked.old_image, asked.upgrade_from)
    else:
        cluster.apply(asked.image)
    sys.exit(asyncio.run(play(cluster, backups)))
