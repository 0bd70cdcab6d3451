"""The faults of services and their machine. Each blocks until what it broke is whole again."""

import contextlib
import signal
import time

from brewhouse_server.clock import system_clock
from tests.support.waiting import block_until

_FROZEN_SECONDS = 5


class Faults:
    def __init__(self, stack, doors, log_disk, clocks, ledger, chance):
        self._stack = stack
        self._doors = doors
        self._log_disk = log_disk
        self._clocks = clocks
        self._ledger = ledger
        self._chance = chance

    def kinds(self):
        return [
            self.kill_an_engine,
            self.kill_a_matchmaker,
            self.kill_a_gateway,
            self.cut_the_players_off,
            self.freeze_a_service,
            self.freeze_a_whole_tier,
            self.skew_a_clock,
            self.fill_the_disk_of_logging_and_journal,
        ]

    def kill_an_engine(self):
        self._kill(self._stack.engines)

    def kill_a_matchmaker(self):
        self._kill(self._stack.matchmakers)

    def kill_a_gateway(self):
        self._kill(self._stack.gateways)

    def cut_the_players_off(self):
        for door in self._doors:
            for proxy in door:
                proxy.cut()

    def freeze_a_service(self):
        with frozen([self._chance.choice(self._stack.services)]):
            time.sleep(2)

    def freeze_a_whole_tier(self):
        """Nobody can move meanwhile, so no clock may be charged."""
        with frozen(self._chance.choice([self._stack.gateways, self._stack.engines])):
            start_ms = system_clock()
            time.sleep(_FROZEN_SECONDS)
            self._ledger.outages.append((start_ms, system_clock()))

    def skew_a_clock(self):
        victim = self._chance.choice([*self._stack.engines, *self._stack.services])
        self._clocks.skew(victim, self._chance.choice([20, 3600, -3600]))
        time.sleep(2)
        self._clocks.skew(victim, 0)

    def fill_the_disk_of_logging_and_journal(self):
        with self._log_disk.full():
            goal = self._ledger.moves + 10
            block_until(lambda: self._ledger.moves >= goal, "play to go on")
            time.sleep(1)

    def _kill(self, replicas):
        victim = self._chance.choice(replicas)
        pid = victim.pid
        victim.send_signal(signal.SIGKILL)
        block_until(lambda: victim.pid != pid, "the supervisor to restart it")


@contextlib.contextmanager
def frozen(children):
    for child in children:
        child.pause()
    try:
        yield
    finally:
        for child in children:
            child.resume()
