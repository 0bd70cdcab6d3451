"""What the players saw, and the audit of the logs against it."""

from collections import Counter, defaultdict

from brewhouse.record import read_records, verify_record
from brewhouse.v1.log_pb2 import END_REASON_SCORED, EndReason


class Ledger:
    def __init__(self):
        self.seen = defaultdict(set)
        """By game, each version and hash that any client was given."""
        self.acknowledged = Counter()
        """By game, how many actions were answered with their entry."""
        self.receipts = defaultdict(list)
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

        if lost:
            self._fault(game_id, f"lost {len(lost)} entries that were seen, from {min(lost)[0]}")
        if len(requests) < len(actions):
            self._fault(game_id, "has a request twice")
        if len(actions) != self.acknowledged[game_id]:
            self._fault(game_id, f"has {len(actions)} of {self.acknowledged[game_id]} actions")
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

    def _fault(self, game_id, what):
        self.problems.append(f"Game {game_id} {what}.")
