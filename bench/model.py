# SPDX-License-Identifier: GPL-2.0-or-later
"""The terms in which workloads and their targets are written."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path

from bench.meters import Meter, whole_process
from bench.system import System

Command = Callable[[System], Sequence[str | Path | int]]


class Cache(Enum):
    OFF = auto()
    COLD = auto()  # empty at the start of every run
    WARM = auto()
    CROWDED = auto()  # warm, and ten times the size
    COMPILED = auto()  # at the start of every run it holds only what `cache compile` made


@dataclass(frozen=True)
class Setup:
    """The settings of our emulator in one column."""

    lid: str = "auto"
    cache: Cache = Cache.WARM
    emulates_libraries: bool = False  # those that the workload is about


DEFAULTS = Setup()
NO_CACHE = Setup(cache=Cache.OFF)
TCG_ONLY = Setup("none", Cache.OFF)


@dataclass(frozen=True)
class Target:
    """A bound on our cost, relative to the cost in another column or row."""

    limit: float
    speedup: bool  # whether `limit` is a least speed-up, rather than a greatest relative cost
    column: str
    row: str | None = None
    above_native: bool = False  # compare only what each adds to the native cost
    alternative: "Target | None" = None  # meeting this one will do instead


def faster(limit: float, column: str = "stock", row: str | None = None) -> Target:
    return Target(limit, True, column, row)


def within(limit: float, column: str, row: str | None = None) -> Target:
    return Target(limit, False, column, row)


NEAR_NATIVE = within(1.15, "native")


@dataclass(frozen=True)
class Row:
    """One figure that a workload gives. It is always a cost: lower is better."""

    name: str
    title: str
    targets: Sequence[Target] = ()
    unit: str = "s"


@dataclass(frozen=True)
class Workload:
    """One command, which is run in every column."""

    name: str
    command: Command
    rows: Sequence[Row]
    meter: Meter = whole_process
    ours: Setup = DEFAULTS
    variants: Mapping[str, Setup] = field(default_factory=dict)  # more columns of ours
    native_libraries: Sequence[str] = ()  # sonames that the report must show native calls to
    needs_hits: bool = False  # the report must show blocks from a warm cache
    witness: Command | None = None  # shows the answers, if `command` prints only timings
    rounds: int = 3
    stock_rounds: int = 1
    execs: bool = False  # it starts other programs, which must be emulated too
    wall_clock: bool = False  # CPU time would miss the point
    portable: bool = True  # a native AArch64 run gives the same output
    baseline: Command | None = None  # a smaller size of the job, whose cost is subtracted
    environment: Callable[[System], Mapping[str, str]] = lambda _: {}
    with_box64: bool = False  # where it can run: on an Arm machine, and for counts
    threaded: bool = False  # box64 then needs another setting to be exact


@dataclass(frozen=True)
class Summary:
    """A row made from others: their geometric mean, or the one that gains least over stock."""

    row: Row
    of: Sequence[str]
    worst: bool = False


@dataclass(frozen=True)
class Group:
    name: str
    title: str
    workloads: Sequence[Workload]
    summaries: Sequence[Summary] = ()


def row_names(workloads: Sequence[Workload]) -> list[str]:
    return [row.name for workload in workloads for row in workload.rows]
