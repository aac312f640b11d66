# SPDX-License-Identifier: GPL-2.0-or-later
"""A run's figures, and their JSON form."""

import json
import os
import platform
import re
import statistics
import subprocess
from dataclasses import asdict, dataclass, field
from pathlib import Path

from bench import BenchError

FORMAT = 1
ON_HARDWARE = ("direct", "arm64")  # the kinds of run whose times are judged
KINDS = (*ON_HARDWARE, "nested", "instructions")


@dataclass(frozen=True)
class Cell:
    samples: list[float] = field(default_factory=list)
    failure: str | None = None  # why there are no samples
    doubt: str | None = None  # why they may not measure what they should
    kinds: dict[str, float] = field(default_factory=dict)  # of the instructions counted

    @property
    def best(self) -> float:
        return min(self.samples)

    @property
    def spread(self) -> float | None:
        """How far the median round lies above the best."""
        return statistics.median(self.samples) / self.best - 1 if len(self.samples) > 1 else None


Cells = dict[str, dict[str, Cell]]  # by row, then column


@dataclass(frozen=True)
class Run:
    command: str
    hardware: str
    date: str
    kind: str = "direct"
    cells: Cells = field(default_factory=dict)
    small: bool = False
    notes: str = ""  # what else the figures depend on


def describe_hardware() -> str:
    # Arm kernels put no model name in /proc/cpuinfo.
    lscpu = subprocess.run(["lscpu"], capture_output=True, text=True,
                           env=os.environ | {"LC_ALL": "C"}).stdout
    facts = dict(re.findall(r"^\s*([^:\n]+): +(.+)$", lscpu, re.MULTILINE))
    model = facts.get("Model name", "unknown CPU")
    if "CPU family" in facts:
        model += f" (family {facts['CPU family']})"
    if "Hypervisor vendor" in facts:
        model += f" under {facts['Hypervisor vendor']}"
    system = platform.freedesktop_os_release()["PRETTY_NAME"]
    return f"{model}, {platform.machine()}, {len(os.sched_getaffinity(0))} CPUs, {system}"


def to_json(run: Run, **more: object) -> str:
    return json.dumps({"format": FORMAT, **asdict(run), **more}, indent=1) + "\n"


def load(path: Path) -> Run:
    try:
        saved = json.loads(path.read_bytes())
        if saved["format"] != FORMAT or saved["kind"] not in KINDS:
            raise ValueError
        cells = {row: {name: Cell(**cell) for name, cell in columns.items()}
                 for row, columns in saved["cells"].items()}
        if not all(c.failure or c.best > 0 for row in cells.values() for c in row.values()):
            raise ValueError
        return Run(saved["command"], saved["hardware"], saved["date"], saved["kind"], cells,
                   saved["small"], saved.get("notes", ""))
    except (AttributeError, KeyError, TypeError, ValueError):
        raise BenchError(f"{path} is not a run that this version's --json saved") from None


def merge(runs: list[Run]) -> Cells:
    """A later run replaces whole rows, so that a row's columns always come from one run."""
    return {row: columns for run in runs for row, columns in run.cells.items()}
