# SPDX-License-Identifier: GPL-2.0-or-later
"""Draws the headline speed-ups over stock QEMU."""

from pathlib import Path

import matplotlib  # type: ignore[import-not-found]
from matplotlib.figure import Figure  # type: ignore[import-not-found]
from matplotlib.ticker import NullLocator, StrMethodFormatter  # type: ignore[import-not-found]

from bench import BenchError
from bench.results import Cells, Run
from bench.tables import times
from bench.verdicts import ratio
from bench.workloads import COLUMNS, HEADLINES

STYLE = {"font.size": 9, "svg.fonttype": "none", "svg.hashsalt": "qemu-lid",
         "axes.spines.top": False, "axes.spines.right": False}
COLOURS = {"ours": "#1f6fb4", "native": "#c4c9cf"}
CAPTIONS = {"direct": "", "arm64": "; arm64 programs"}
PEER_COLOURS = ["#e08a1e", "#3a9a5c", "#9467bd", "#c44e52"]


def draw(cells: Cells, run: Run, path: Path) -> None:
    # A bar cannot say that it is unverified.
    rows = [row for row in HEADLINES
            if ratio(cells, row, "stock", "ours") and not cells[row]["ours"].doubt]
    if not rows:
        raise BenchError(f"{path} needs verified figures for one of: {', '.join(HEADLINES)}")
    present = dict.fromkeys(name for row in rows for name in cells[row])
    columns = ["ours", *(name for name in present if name not in COLUMNS)]
    columns += ["native"] if "native" in present else []
    thickness = 0.8 / len(columns)

    with matplotlib.rc_context(STYLE):
        figure = Figure((8, 1.2 + 0.2 * len(rows) * len(columns)), layout="constrained")
        axes = figure.add_subplot()
        for index, name in enumerate(columns):
            speedups = [ratio(cells, row, "stock", name) for row in rows]
            bars = axes.barh(
                [place + (index + 0.5) * thickness - 0.4 for place in range(len(rows))],
                [(speedup or 1) - 1 for speedup in speedups], thickness, left=1,
                color=COLOURS.get(name, PEER_COLOURS[(index - 1) % len(PEER_COLOURS)]),
                label="qemu-lid" if name == "ours" else name)
            axes.bar_label(bars, [times(speedup) or "no result" for speedup in speedups],
                           padding=3, fontsize=8)
        axes.set_xscale("log")
        axes.margins(x=0.1, y=0.01)
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:g}×"))
        axes.xaxis.set_minor_locator(NullLocator())
        axes.set_yticks(range(len(rows)), [HEADLINES[row] for row in rows])
        axes.invert_yaxis()
        figure.supxlabel(run.hardware + CAPTIONS.get(run.kind, "; AArch64, nested"), fontsize=8)
        axes.set_title("Speed-up over stock QEMU (longer is better)", loc="left")
        figure.legend(loc="outside upper right", ncols=len(columns), frameon=False)
        figure.savefig(path, metadata={"Date": None} if path.suffix == ".svg" else None)
