"""What processes have used, read from Linux's /proc."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from brewhouse_cli.stack.child import Child

_TICKS_A_SECOND = os.sysconf("SC_CLK_TCK")
_PAGE_BYTES = os.sysconf("SC_PAGE_SIZE")
# Positions in /proc/PID/stat, counted from the field after the command's name.
_PARENT, _CPU_TICKS = 1, slice(11, 15)


def cpu_seconds(children: Iterable[Child]) -> dict[str, float]:
    """User and system time by name, with that of all descendants, living or dead."""
    return {
        name: sum(int(ticks) for stat in family for ticks in stat[_CPU_TICKS]) / _TICKS_A_SECOND
        for name, family in _families(children)
    }


def resident_bytes(children: Iterable[Child]) -> dict[str, int]:
    """By name, without descendants, and without mapped files, which the kernel drops at will."""
    sizes = {}
    for child in children:
        _, resident, mapped, *_ = map(int, Path(f"/proc/{child.pid}/statm").read_text().split())
        sizes[_name(child)] = (resident - mapped) * _PAGE_BYTES
    return sizes


def gained(before: Mapping[str, float], after: Mapping[str, float]) -> dict[str, float]:
    return {name: after[name] - before[name] for name in after}


def _families(children: Iterable[Child]) -> Iterator[tuple[str, list[list[str]]]]:
    stats, offspring = {}, defaultdict(list)
    for path in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            stat = stats[int(path.name)] = (path / "stat").read_text().rpartition(")")[2].split()
            offspring[int(stat[_PARENT])].append(int(path.name))
    for child in children:
        pids = [child.pid or 0]
        for pid in pids:
            pids.extend(offspring[pid])
        yield _name(child), [stats[pid] for pid in pids]


def _name(child: Child) -> str:
    return child.name.removesuffix("-1")
