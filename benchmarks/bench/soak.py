"""Memory over a long, steady load."""

import tempfile

from benchmarks.bench.comparison import STEADY_RATE
from benchmarks.bench.ours import new_stack, ours
from benchmarks.bench.processes import resident_bytes
from benchmarks.bench.runs import Figures


async def soak(minutes: int = 10, minute_seconds: float = 60) -> Figures:
    """Finished games go to an archive at once, or Redis would keep them all by design."""
    samples = []
    with tempfile.TemporaryDirectory(prefix="brewhouse-archive-") as archive:
        stack = new_stack(BREWHOUSE_ARCHIVE_URL=archive, BREWHOUSE_ARCHIVE_AFTER_SECONDS="0")
        async with stack, ours(stack) as load:
            for minute in range(1, minutes + 1):
                summary = (await load.run(STEADY_RATE, minute_seconds)).load
                sizes = resident_bytes(stack.children)
                megabytes = {name: round(size / 1e6, 1) for name, size in sizes.items()}
                print(f"  minute {minute:2}: {megabytes}")
                samples.append(
                    {
                        "moves": summary.moves,
                        "games": summary.finished_games,
                        "resident_mb": megabytes,
                    }
                )
    return {"soak": samples}
