# SPDX-License-Identifier: GPL-2.0-or-later
"""Every workload, with its targets."""

import difflib
from collections.abc import Sequence
from fnmatch import fnmatchcase

from bench import BenchError
from bench.model import Group, Row, Summary, Workload, row_names, within
from bench.workloads import emulation, overheads, paper, parts, passthrough, processes

PASSED_THROUGH = [*passthrough.GROUPS, *paper.GROUPS]
WORST_CASE = Group("worst", "Passthrough's worst case", [], [Summary(
    Row("passthrough-worst", "The row that gains least, empty calls aside",
        [within(1.05, "stock")]),
    [row.name for group in PASSED_THROUGH for workload in group.workloads for row in workload.rows
     if row.unit == "s" and workload is not passthrough.ROUND_TRIPS], worst=True)])

GROUPS = [*passthrough.GROUPS, *emulation.GROUPS, *processes.GROUPS, overheads.GROUP,
          *paper.GROUPS, WORST_CASE, parts.GROUP]
COLUMNS = {"native", "stock", "ours",
           *(name for group in GROUPS for each in group.workloads for name in each.variants)}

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


def select(patterns: Sequence[str]) -> list[Workload]:
    """Return the workloads whose group, name or rows match, in the tables' order."""
    summaries = [summary for group in GROUPS for summary in group.summaries]
    named = [(workload, [group.name, workload.name, *row_names([workload]),
                         *(each.row.name for each in summaries
                           if workload.rows[-1].name in each.of)])
             for group in GROUPS for workload in group.workloads]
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
