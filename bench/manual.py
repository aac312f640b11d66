# SPDX-License-Identifier: GPL-2.0-or-later
"""Rewrites docs/results.md, and the generated sections of docs/performance.md and the README."""

from dataclasses import replace
from pathlib import Path

from bench import ROOT, BenchError, tables
from bench.results import Cells, Run
from bench.verdicts import rows_of
from bench.workloads import COUNTED, GROUPS, groups_for

PAGE = ROOT / "docs/results.md"
OVERVIEW = ROOT / "docs/performance.md"
README = ROOT / "README.md"
CHART = ROOT / "docs/speed.svg"
HEADLINE = ("sqlite-shell", "rsa2048-sign", "zlib", "dgemm", "libm-loop", "python-sqlite",
            "integer-mean", "float-mean", "r", "numpy", "rustc", "javac", "x264", "sha256-static",
            "cold-python", "warm-mean", "fork-exec", "make")
ARM64_HEADLINE = ("sqlite-shell", "rsa2048-sign", "python", "perl", "lua", "cc1", "float-mean",
                  "warm-mean", "image-build")
MEANINGS = {"direct": "", "arm64": "",
            "nested": " Nested: AArch64 builds timed under qemu-aarch64.",
            "instructions": " Nested: AArch64 instructions counted under qemu-aarch64."}


def provenance(runs: list[Run]) -> str:
    return "".join(f"- `{run.command}`, {run.date}, on {run.hardware}.{MEANINGS[run.kind]}"
                   f"{' Small sizes.' if run.small else ''}{run.notes}\n" for run in runs)


def replace_section(page: Path, name: str, text: str) -> None:
    begin, end = f"<!-- begin {name} -->\n", f"<!-- end {name} -->\n"
    before, _, rest = page.read_text().partition(begin)
    _, found, after = rest.partition(end)
    if not found:
        raise BenchError(f"{page} needs the lines {begin.strip()} and {end.strip()}")
    page.write_text(f"{before}{begin}\n{text}\n{end}{after}")


def write_section(runs: list[Run], cells: Cells, page: Path = PAGE) -> None:
    kind = runs[0].kind
    titles = not any(run.small for run in runs)  # they state the full sizes
    report = tables.report(cells, groups_for(kind), kind, titles)
    replace_section(page, kind, f"{provenance(runs)}\n{report}")


def write_overview(cells: Cells, page: Path = OVERVIEW) -> None:
    replace_section(page, "headline", tables.headline(cells, GROUPS, HEADLINE))
    replace_section(page, "misses", tables.misses(cells, GROUPS))


def write_arm64_overview(cells: Cells, page: Path = OVERVIEW, readme: Path = README) -> None:
    groups = groups_for("arm64")
    for each in page, readme:
        replace_section(each, "arm64 headline", tables.headline(cells, groups, ARM64_HEADLINE))
    replace_section(page, "arm64 misses", tables.misses(cells, groups))


def write_counts(cells: Cells, page: Path = OVERVIEW) -> None:
    rows = {row.name: replace(row, targets=()) for group in COUNTED for row in rows_of(group)
            if row.name in cells and row.targets}
    replace_section(page, "counts", tables.count_table(cells, [*rows.values()]) if rows else "")
    replace_section(page, "counted misses", tables.misses(cells, COUNTED))
