"""The faults on a real cluster. Each blocks until the cluster is whole again."""

import random
import shlex
import subprocess
import time

from tests.pods.cluster import PATIENCE, REDIS_PODS
from tests.support.waiting import block_until


class Faults:
    def __init__(self, cluster, ledger, cut, mend):
        self.primaries = [cluster.wait_until_whole()]
        """The primary's pod at the start, and after each fault."""
        self._cluster = cluster
        self._ledger = ledger
        self._commands = cut, mend

    @property
    def promotions(self):
        return sum(old != new for old, new in zip(self.primaries, self.primaries[1:], strict=False))

    def plan(self, rounds):
        each_round = [
            self.delete_the_primary,
            self.cut_off_the_primarys_node,
            self.keep_the_primary_away,
            self.empty_the_primarys_volume,
            self.keep_the_primary_away,
            self.empty_a_replica_and_delete_the_primary,
            self.keep_the_primary_away,
            self.restart_redis_in_turn,
        ]
        return each_round * rounds

    def delete_the_primary(self):
        """Its pod is back at about the time when the Sentinels give up on it."""
        self._delete(self.primaries[-1])
        self._settle()

    def keep_the_primary_away(self):
        node = self._cluster.node_of(self.primaries[-1])
        self._cluster.kubectl("cordon", node)
        try:
            self._delete(self.primaries[-1])
            self._wait_for_play()
        finally:
            self._cluster.kubectl("uncordon", node)
        self._settle()

    def empty_the_primarys_volume(self):
        self._empty(self.primaries[-1])
        self._delete(self.primaries[-1])
        self._settle()

    def empty_a_replica_and_delete_the_primary(self):
        replica = random.choice([pod for pod in REDIS_PODS if pod != self.primaries[-1]])
        self._empty(replica)
        self._delete(replica, self.primaries[-1])
        self._settle()

    def restart_redis_in_turn(self):
        self._cluster.kubectl("rollout", "restart", "statefulset/redis")
        self._cluster.kubectl("rollout", "status", "statefulset/redis")
        self._settle()

    def cut_off_the_primarys_node(self):
        node = self._cluster.node_of(self.primaries[-1])
        cut, mend = (shlex.split(command.format(node=node)) for command in self._commands)
        subprocess.run(cut, check=True)
        try:
            self._wait_for_play()
        finally:
            subprocess.run(mend, check=True)
        self._settle()

    def _empty(self, pod):
        self._cluster.redis(pod, "rm", "-rf", "appendonlydir", "dump.rdb")

    def _delete(self, *pods):
        self._cluster.kubectl("delete", "pod", *pods)

    def _wait_for_play(self):
        time.sleep(2)
        goal = self._ledger.moves + 10
        block_until(lambda: self._ledger.moves >= goal, "play to go on", timeout=PATIENCE)

    def _settle(self):
        self.primaries.append(self._cluster.wait_until_whole())
