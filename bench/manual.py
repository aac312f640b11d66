# SPDX-License-Identifier: GPL-2.0-or-later
"""Rewrites the generated sections of docs/performance.md."""

from pathlib import Path

from bench import ROOT, BenchError, tables
from bench.results import Cells, Run
from bench.workloads import GROUPS

PAGE = ROOT / "docs/performance.md"
CHART = ROOT / "docs/speed.svg"
MEANINGS = {"direct": "", "nested": " Nested: AArch64 builds timed under qemu-aarch64.",
            "instructions": " Nested: AArch64 instructions counted under qemu-aarch64."}


def provenance(runs: list[Run]) -> str:
    return "".join(f"- `{run.command}`, {run.date}, on {run.hardware}.{MEANINGS[run.kind]}"
                   f"{' Small sizes.' if run.small else ''}\n" for run in runs)


def write_section(runs: list[Run], cells: Cells, page: Path = PAGE) -> None:
    kind = runs[0].kind
    begin, end = f"<!-- begin {kind} -->\n", f"<!-- end {kind} -->\n"
    before, _, rest = page.read_text().partition(begin)
    _, found, after = rest.partition(end)
    if not found:
        raise BenchError(f"{page} needs the lines {begin.strip()} and {end.strip()}")
    titles = not any(run.small for run in runs)  # they state the full sizes
    section = f"{provenance(runs)}\n{tables.report(cells, GROUPS, kind, titles)}"
    page.write_text(f"{before}{begin}\n{section}\n{end}{after}")
