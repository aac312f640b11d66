# SPDX-License-Identifier: GPL-2.0-or-later
"""Every workload, with its targets."""

import difflib
from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase

from bench import BenchError
from bench.meters import shared_memory, whole_process
from bench.model import Group, Row, Summary, Workload, row_names, within
from bench.workloads import (
    arm64,
    codecs,
    counted,
    emulation,
    overheads,
    paper,
    parts,
    passthrough,
    processes,
    real,
)

PASSED_THROUGH = [*passthrough.GROUPS, *paper.GROUPS]
WORST_CASE = Group("worst", "Passthrough's worst case", [], [Summary(
    Row("passthrough-worst", "The row that gains least", [within(1.05, "stock")]),
    [row.name for group in PASSED_THROUGH for workload in group.workloads for row in workload.rows
     if row.unit == "s"], worst=True)])

GROUPS = [*passthrough.GROUPS, codecs.GROUP, *emulation.GROUPS, real.GROUP, *processes.GROUPS,
          overheads.GROUP, *paper.GROUPS, WORST_CASE, parts.GROUP]
# What --instructions can measure. The timed workloads are counted whole, start-up included.
COUNTED = [*counted.GROUPS, *(
    replace(group, workloads=[
        replace(each, rows=[replace(row, targets=()) for row in each.rows])
        for each in group.workloads if each.meter is whole_process and not each.execs],
        summaries=[replace(each, row=replace(each.row, targets=())) for each in group.summaries])
    for group in GROUPS if group.name not in ("integer", "real"))]
COLUMNS = {"native", "stock", "stock-n1", "ours", "box64", "box64-exact",
           *(name for group in [*GROUPS, *arm64.GROUPS] for each in group.workloads
             for name in each.variants)}

# The rows in the chart.
HEADLINES = {
    "sqlite-shell": "sqlite3 shell",
    "rsa2048-sign": "OpenSSL RSA-2048 signing",
    "aes-gcm": "OpenSSL AES-128-GCM",
    "dgemm": "OpenBLAS dgemm",
    "zlib": "zlib",
    "libm-loop": "libm calls",
    "python-sqlite": "Python with SQLite",
    "integer-mean": "Integer programs, all emulated",
    "float-mean": "Floating point, all emulated",
    "warm-mean": "Program start",
    "make": "make with gcc",
}


def groups_for(kind: str) -> list[Group]:
    return {"instructions": COUNTED, "arm64": arm64.GROUPS}.get(kind, GROUPS)


def can_nest(workload: Workload) -> bool:
    """Children and memory would be the outer emulator's, and real programs are too slow."""
    return not (workload.execs or workload.meter is shared_memory or workload in real.WORKLOADS)


def select(patterns: Sequence[str], groups: Sequence[Group] = GROUPS) -> list[Workload]:
    """Return the workloads whose group, name or rows match, in the tables' order."""
    summaries = [summary for group in groups for summary in group.summaries]
    named = [(workload, [group.name, workload.name, *row_names([workload]),
                         *(each.row.name for each in summaries
                           if workload.rows[-1].name in each.of)])
             for group in groups for workload in group.workloads]
    known = {name for _, names in named for name in names}
    wanted = set() if patterns else known
    for pattern in patterns:
        matches = {name for name in known if fnmatchcase(name, pattern)}
        if not matches:
            close = difflib.get_close_matches(pattern, known, 1)
            hint = f"did you mean {close[0]}?" if close else "see --list"
            raise BenchError(f"no group, workload or row is named {pattern}; {hint}")
        wanted |= matches
    # A workload may be in two groups.
    return list({each.name: each for each, names in named if wanted.intersection(names)}.values())
