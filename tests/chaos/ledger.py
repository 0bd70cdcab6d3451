"""What the players saw, and the audit of the logs against it."""

from collections import Counter, defaultdict
from itertools import pairwise

from brewhouse.record import Chance, read_records, verify_record
from brewhouse.v1.log_pb2 import END_REASON_SCORED, EndReason

_UNNOTICED_MS = 2_500
"""How much of an outage may pass before the engines can tell."""


class Ledger:
    def __init__(self):
        self.seen = defaultdict(set)
        """By game, each version and hash that any client was given."""
        self.acknowledged = Counter()
        """By game, how many actions were answered with their entry."""
        self.receipts = defaultdict(list)
        self.outages = []
        """The start and end of each time in which no player could move."""
        self.problems = []
        self.lost_entries = 0

    @property
    def moves(self):
        return self.acknowledged.total()

    def note(self, game_id, entries):
        self.seen[game_id].update((entry.version, entry.hash) for entry in entries)

    def audit(self, game_id, data):
        (record,) = read_records(data)
        report = verify_record(record, receipts=self.receipts[game_id])
        lost = self.seen[game_id] - {(entry.version, entry.hash) for entry in record.entries}
        actions = [entry.content for entry in record.entries if entry.content.HasField("action")]
        requests = {(action.seat, action.request_digest) for action in actions}
        self.lost_entries += len(lost)

        if report.sound and report.chance is not Chance.PROVEN and not lost:
            self._fault(game_id, "left its players with no proof of its dice")
        if lost:
            self._fault(game_id, f"lost {len(lost)} entries that were seen, from {min(lost)[0]}")
        if len(requests) < len(actions):
            self._fault(game_id, "has a request twice")
        if len(actions) != self.acknowledged[game_id]:
            self._fault(game_id, f"has {len(actions)} of {self.acknowledged[game_id]} actions")
        for before, entry in pairwise(entry.content for entry in record.entries):
            if entry.charged_ms > self._playable_ms(before.time_ms, entry.time_ms) + _UNNOTICED_MS:
                self._fault(game_id, f"charged {entry.charged_ms} ms across an outage")
            if entry.HasField("timeout"):
                self._fault(game_id, f"has a timeout at version {entry.version}")
        if not report.sound:
            self._fault(game_id, f"does not verify: {report.problem}")
        elif report.result.reason != END_REASON_SCORED:
            self._fault(game_id, f"ended as {EndReason.Name(report.result.reason)}")

    def summary(self):
        seen = sum(map(len, self.seen.values()))
        totals = (
            f"{len(self.seen)} games, {seen:,} entries seen, {self.lost_entries} lost, "
            f"{len(self.problems)} problems."
        )
        return "\n".join([totals, *self.problems])

    def _playable_ms(self, start_ms, end_ms):
        overlaps = (min(end_ms, end) - max(start_ms, start) for start, end in self.outages)
        return end_ms - start_ms - sum(overlap for overlap in overlaps if overlap > 0)

    def _fault(self, game_id, what):
        self.problems.append(f"Game {game_id} {what}.")
