"""The faults on a real cluster. Each blocks until the cluster is whole again."""

import random
import shlex
import subprocess
import time

from tests.pods.cluster import PATIENCE, REDIS_PODS
from tests.support.waiting import block_until


class Faults:
    def __init__(self, cluster, ledger, image, cut, mend):
        self.primaries = []
        """The primary's pod after each fault."""
        self._image = image
        self._cluster = cluster
        self._ledger = ledger
        self._commands = cut, mend

    @property
    def promotions(self):
        return sum(old != new for old, new in zip(self.primaries, self.primaries[1:], strict=False))

    def plan(self, rounds):
        each_round = [
            self.restart_the_services,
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

    def upgrade(self):
        self._cluster.apply(self._image)
        self.settle()

    def restart_the_services(self):
        """All three at once, as a new image or a changed setting does."""
        self._cluster.kubectl("rollout", "restart", "deployment")
        self._cluster.wait_for_rollouts()
        self.settle()

    def delete_the_primary(self):
        """Its pod is back at about the time when the Sentinels give up on it."""
        self._delete(self.primaries[-1])
        self.settle()

    def keep_the_primary_away(self):
        node = self._cluster.node_of(self.primaries[-1])
        self._cluster.kubectl("cordon", node)
        try:
            self._delete(self.primaries[-1])
            self._wait_for_play()
        finally:
            self._cluster.kubectl("uncordon", node)
        self.settle()

    def empty_the_primarys_volume(self):
        self._cluster.empty(self.primaries[-1])
        self._delete(self.primaries[-1])
        self.settle()

    def empty_a_replica_and_delete_the_primary(self):
        replica = random.choice([pod for pod in REDIS_PODS if pod != self.primaries[-1]])
        self._cluster.empty(replica)
        self._delete(replica, self.primaries[-1])
        self.settle()

    def restart_redis_in_turn(self):
        self._cluster.kubectl("rollout", "restart", "statefulset/redis")
        self._cluster.kubectl("rollout", "status", "statefulset/redis")
        self.settle()

    def cut_off_the_primarys_node(self):
        node = self._cluster.node_of(self.primaries[-1])
        cut, mend = (shlex.split(command.format(node=node)) for command in self._commands)
        subprocess.run(cut, check=True)
        try:
            self._wait_for_play()
        finally:
            subprocess.run(mend, check=True)
        self.settle()

    def _delete(self, *pods):
        self._cluster.kubectl("delete", "pod", *pods)

    def _wait_for_play(self):
        time.sleep(2)
        goal = self._ledger.moves + 10
        block_until(lambda: self._ledger.moves >= goal, "play to go on", timeout=PATIENCE)

    def settle(self):
        self.primaries.append(self._cluster.wait_until_whole())
