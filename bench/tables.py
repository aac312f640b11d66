# SPDX-License-Identifier: GPL-2.0-or-later
"""Lays out results as Markdown tables, aligned so that they also read well in a terminal."""

from collections import Counter
from collections.abc import Sequence

from bench.model import Group, Row
from bench.results import ON_HARDWARE, Cell, Cells
from bench.verdicts import Verdict, cost, judge, ratio, rows_of, verdicts

SCALES: dict[str, list[tuple[float, str]]] = {
    "s": [(1, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns")],
    "bytes": [(2**20, "MiB"), (2**10, "KiB")],
    "instructions": [(1e9, "G"), (1e6, "M"), (1e3, "k")],
}
NO_MISSES = "None.\n"


def three_digits(value: float) -> str:
    return f"{value:.{0 if value >= 100 else 1 if value >= 10 else 2}f}"


def times(value: float | None) -> str:
    return "" if value is None else f"{three_digits(value)}×"


def quantity(value: float, unit: str) -> str:
    scale, suffix = next((step for step in SCALES[unit] if value >= step[0]), SCALES[unit][-1])
    return f"{three_digits(value / scale)} {suffix}"


def cell_text(cell: Cell | None, unit: str) -> str:
    if not cell or cell.failure:
        return "failed" if cell else ""
    return quantity(cell.best, unit) + ("" if cell.spread is None else f" +{cell.spread:.0%}")


def verdict_text(verdict: Verdict) -> str:
    measured = "" if verdict.ratio is None else f" ({times(verdict.ratio)})"
    return f"{verdict.target}: {verdict.outcome}{measured}"


def layout(lines: list[list[str]]) -> str:
    """The first line is the heading. Empty columns are left out."""
    columns = [[text.replace("|", "\\|") for text in column]
               for column in zip(*lines, strict=True) if any(column[1:])]
    for column in columns:
        width = max(3, *map(len, column))
        column[:] = [text.ljust(width) for text in [column[0], "-" * width, *column[1:]]]
    return "".join(f"| {' | '.join(line)} |\n" for line in zip(*columns, strict=True))


def cost_table(cells: Cells, rows: list[Row], kind: str, titles: bool) -> str:
    columns = list(dict.fromkeys(name for row in rows for name in cells[row.name]))
    lines = [["Row", "Work", *columns, "stock ÷ ours", "stock-n1 ÷ ours", "ours ÷ native",
              "Target"]]
    for row in rows:
        # The targets are for real hardware.
        targets = row.targets if kind in ON_HARDWARE else ()
        lines.append([
            row.name, row.title if titles else "",
            *(cell_text(cells[row.name].get(name), row.unit) for name in columns),
            times(ratio(cells, row.name, "stock", "ours")),
            times(ratio(cells, row.name, "stock-n1", "ours")),
            times(ratio(cells, row.name, "ours", "native")),
            "; ".join(verdict_text(judge(cells, row.name, target)) for target in targets)])
    return layout(lines)


def count_table(cells: Cells, rows: list[Row]) -> str:
    """Each translator's instructions as a multiple of the native build's, if that was counted."""
    present = dict.fromkeys(name for row in rows for name in cells[row.name])
    columns = sorted(present, key=lambda name: (name != "native", name != "ours"))
    return layout([["Row", "Work", *columns, "Target"]] + [[
        row.name, row.title,
        *(name != "native" and times(ratio(cells, row.name, name, "native"))
          or cell_text(cells[row.name].get(name), "instructions") for name in columns),
        "; ".join(verdict_text(judge(cells, row.name, target)) for target in row.targets)]
        for row in rows])


def kinds_table(cells: Cells, rows: list[Row]) -> str:
    """What was executed, by kind, for each 100 instructions of the native build."""
    lines, kinds = [], []
    for row in rows:
        native = cost(cells, row.name, "native")
        for name in "native", "ours", "box64":
            if native and (cell := cells[row.name].get(name)) and cell.kinds:
                kinds = list(cell.kinds)
                lines.append([row.name, name, f"{cell.best / native * 100:.0f}",
                              *(f"{n / native * 100:.1f}" for n in cell.kinds.values())])
    heading = "For each 100 native instructions:\n\n"
    return heading + layout([["Row", "Column", "total", *kinds], *lines]) if lines else ""


def tables_of(cells: Cells, group: Group, rows: list[Row], kind: str, titles: bool) -> list[str]:
    if kind == "instructions":
        return [table for table in (count_table(cells, rows), kinds_table(cells, rows)) if table]
    if group.name == "parts":
        return [speedup_table(cells, rows, titles)]
    return [cost_table(cells, rows, kind, titles)]


def speedup_table(cells: Cells, rows: list[Row], titles: bool) -> str:
    columns = {"fast-tcg": "fast TCG", "passthrough": "+ passthrough", "ours": "+ cache",
               "native": "native"}
    return layout([["Row", "Work", *columns.values()]] + [
        [row.name, row.title if titles else "",
         *(times(ratio(cells, row.name, "stock", name)) for name in columns)] for row in rows])


def titles_of(cells: Cells, groups: Sequence[Group]) -> dict[str, str]:
    """A summary's own title does not say what it sums up."""
    return {row.name: f"{group.title}: {row.title.lower()}"
            if row in (summary.row for summary in group.summaries) else row.title
            for group in groups for row in rows_of(group) if row.name in cells}


def headline(cells: Cells, groups: Sequence[Group], names: Sequence[str]) -> str:
    titles = titles_of(cells, groups)
    columns = {"Faster than stock": ("stock", "ours"), "With the same CPU": ("stock-n1", "ours"),
               "Time ÷ native": ("ours", "native")}
    return layout([["Work", *columns]] + [
        [titles[name], *(times(ratio(cells, name, *pair)) for pair in columns.values())]
        for name in names if name in cells])


def misses(cells: Cells, groups: Sequence[Group]) -> str:
    """Targets that were not met, and any row in which stock QEMU wins."""
    titles = titles_of(cells, groups)
    lines = [[verdict.row, titles[verdict.row], verdict_text(verdict)]
             for verdict in verdicts(cells, groups) if verdict.outcome != "met"]
    for name in titles.keys() - {line[0] for line in lines if "stock" in line[2]}:
        if (slowdown := ratio(cells, name, "ours", "stock") or 0) > 1:
            lines.append([name, titles[name], f"{times(slowdown)} stock's cost"])
    return layout([["Row", "Work", "Result"], *sorted(lines)]) if lines else NO_MISSES


def problems(cells: Cells, groups: Sequence[Group]) -> list[str]:
    workloads = {workload.name: workload for group in groups for workload in group.workloads}
    return [f"{workload.name}, {name}: " + (f"failed: {cell.failure}" if cell.failure else
                                            f"unverified: {cell.doubt}")
            for workload in workloads.values()
            for name, cell in cells.get(workload.rows[0].name, {}).items()
            if cell.failure or cell.doubt]


def report(cells: Cells, groups: Sequence[Group], kind: str, titles: bool = False) -> str:
    parts = []
    if kind != "nested" and (judged := verdicts(cells, groups)):
        tally = Counter(verdict.outcome for verdict in judged).most_common()
        parts.append(f"Targets: {', '.join(f'{n} {outcome}' for outcome, n in tally)}.\n")
        if (missed := misses(cells, groups)) != NO_MISSES:
            parts += ["### Misses\n", missed]
    shown: set[str] = set()
    for group in groups:
        rows = [row for row in rows_of(group) if row.name in cells]
        if rows and (not shown.issuperset(row.name for row in rows) or rows == rows_of(group)):
            shown.update(row.name for row in rows)
            label = {"direct": "", "arm64": " (arm64)"}.get(kind, " (nested)")
            parts += [f"### {group.title}{label}\n", *tables_of(cells, group, rows, kind, titles)]
    if found := problems(cells, groups):
        parts.append("".join(f"- {problem}\n" for problem in found))
    return "\n".join(parts)


def listing(groups: Sequence[Group]) -> str:
    return layout([["Group", "Workload", "Row", "Work"]] + [
        [group.name, workload.name, row.name, row.title]
        for group in groups for workload in group.workloads for row in workload.rows])
