# SPDX-License-Identifier: GPL-2.0-or-later
"""Derives the summary rows, and judges each row against its targets."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass

from bench.model import Group, Row, Summary, Target
from bench.results import Cell, Cells


@dataclass(frozen=True)
class Verdict:
    row: str
    target: str
    ratio: float | None
    outcome: str  # met, missed, failed, unverified or not measured


def cost(cells: Cells, row: str, column: str) -> float | None:
    cell = cells.get(row, {}).get(column)
    return cell.best if cell and cell.samples else None


def ratio(cells: Cells, row: str, numerator: str, denominator: str) -> float | None:
    above, below = cost(cells, row, numerator), cost(cells, row, denominator)
    return above / below if above and below else None


def combine(cells: list[Cell]) -> Cell:
    if any(cell.failure for cell in cells):
        return Cell(failure="one of its rows failed")
    return Cell([statistics.geometric_mean(cell.best for cell in cells)],
                doubt="one of its rows is unverified" if any(c.doubt for c in cells) else None)


def summarise(cells: Cells, summary: Summary) -> dict[str, Cell]:
    """Give nothing unless every row was run: the mean of a subset would mislead."""
    if not all(row in cells for row in summary.of):
        return {}
    if summary.worst:
        return cells[min(summary.of, key=lambda row: ratio(cells, row, "stock", "ours") or 0)]
    return {column: combine([cells[row][column] for row in summary.of])
            for column in cells[summary.of[0]] if all(column in cells[row] for row in summary.of)}


def with_summaries(cells: Cells, groups: Sequence[Group]) -> Cells:
    return cells | {summary.row.name: columns for group in groups for summary in group.summaries
                    if (columns := summarise(cells, summary))}


def rows_of(group: Group) -> list[Row]:
    return [*(row for workload in group.workloads for row in workload.rows),
            *(summary.row for summary in group.summaries)]


def describe(target: Target) -> str:
    other = target.column
    if target.row:
        other = target.row if other == "ours" else f"{other}'s {target.row}"
    if target.above_native:
        return f"adds ≤ {target.limit:.2f}× what {other} adds"
    if target.speedup:
        return f"≥ {target.limit:g}× faster than {other}"
    return f"≤ {target.limit:.3g}× {other}"


def judge(cells: Cells, row: str, target: Target) -> Verdict:
    needed = [cells[row].get("ours"), cells.get(target.row or row, {}).get(target.column)]
    if target.above_native:
        needed.append(cells[row].get("native"))
    found = [cell for cell in needed if cell]
    value = None
    if any(cell.failure for cell in found):
        outcome = "failed"
    elif len(found) < len(needed):
        outcome = "not measured"
    else:
        base = found[2].best if target.above_native else 0
        ours, other = found[0].best - base, found[1].best - base
        value = other / ours if target.speedup else ours / other
        met = value >= target.limit if target.speedup else value <= target.limit
        outcome = "unverified" if any(cell.doubt for cell in found) else "met" if met else "missed"
    if target.alternative and outcome != "met":
        instead = judge(cells, row, target.alternative)
        if instead.outcome == "met":
            return instead
    return Verdict(row, describe(target), value, outcome)


def verdicts(cells: Cells, groups: Sequence[Group]) -> list[Verdict]:
    rows = {row.name: row for group in groups for row in rows_of(group) if row.name in cells}
    return [judge(cells, name, target) for name, row in rows.items() for target in row.targets]
