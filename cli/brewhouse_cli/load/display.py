"""A load's progress and its summary, in words."""

from collections.abc import Iterator

from brewhouse.terminal import printable
from brewhouse_cli.load.tally import Summary

_BUSY_SHARE = 0.9
_KEPT_PACE = 0.95


def progress(now: Summary, before: Summary | None, seconds: int) -> str:
    moves, elapsed = now.moves, now.seconds
    if before:
        moves, elapsed = moves - before.moves, elapsed - before.seconds
    line = f"{now.seconds:4.0f} s of {seconds}: {moves / elapsed:6,.0f} moves a second"
    if latency := now.latency_ms:
        line += f"; so far p50 {latency['p50']:,.1f} ms, p99 {latency['p99']:,.1f} ms"
    return f"{line}, {sum(now.failures.values()):,} failed"


def report(summary: Summary, rate: float) -> Iterator[str]:
    busy = summary.client_cpu_seconds / summary.seconds
    failures = ", ".join(f"{n:,} {printable(reason)}" for reason, n in summary.failures.items())
    speed = f"{summary.moves_per_second:,.0f} a second"
    yield f"Moves     {summary.moves:,} in {summary.seconds:.1f} s, {speed}"
    yield f"Games     {summary.finished_games:,} played to the end"
    if summary.moves:
        yield f"Latency   {_percentiles(summary.latency_ms)}, until both players have the move"
        yield f"Received  {summary.bytes_per_client_move:,} bytes a move by each player"
    yield f"Failures  {failures or 'none'}"
    if summary.failure_latency_ms:
        yield f"          answered in {_percentiles(summary.failure_latency_ms)}"
    yield f"This tool used {busy:.0%} of a core."
    if busy > _BUSY_SHARE:
        yield "It may have been the limit itself. For more load, run several at once."
    elif summary.moves_per_second < rate * _KEPT_PACE:
        yield f"That is short of the {rate:,g} moves a second that you asked for."
    if "RATE_LIMITED" in summary.failures:
        yield "To test past the rate limits, set BREWHOUSE_RATE_LIMITS=off on the deployment."


def _percentiles(milliseconds: dict[str, float]) -> str:
    return ", ".join(f"{name} {value:,.1f} ms" for name, value in milliseconds.items())
