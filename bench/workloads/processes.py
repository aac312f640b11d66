# SPDX-License-Identifier: GPL-2.0-or-later
"""Short processes: start-up, the translation cache, fork and exec."""

from dataclasses import replace
from pathlib import Path

from bench import PROGRAMS, inputs
from bench.meters import shared_memory
from bench.model import (
    DEFAULTS,
    NO_CACHE,
    TCG_ONLY,
    Cache,
    Command,
    Group,
    Row,
    Setup,
    Summary,
    Target,
    Workload,
    faster,
    row_names,
    within,
)
from bench.system import System
from bench.workloads.common import kernels
from bench.workloads.emulation import PYTHON


def installed(name: str, *arguments: str) -> Command:
    return lambda system: [system.program(name), *arguments]


def start(name: str, title: str, command: Command, *targets: Target,
          ours: Setup = DEFAULTS, rounds: int = 7) -> Workload:
    return Workload(name, command, [Row(name, title, targets)], ours=ours, needs_hits=True,
                    rounds=rounds, stock_rounds=rounds)


def spawn(system: System) -> list[Path]:
    return [system.kernels("spawn"), system.root]


def make(system: System) -> list[str | Path]:
    return [system.program("make"), "-s", "-j2", "-f", PROGRAMS / "objects.mk",
            f"CC={system.program('gcc')} -B{system.root / 'usr/bin'}/",
            f"SOURCE={system.input(inputs.c_source, 1, 'c')}",
            f"NAMES={' '.join(map(str, range(system.size(100, 2))))}"]


def image_build(system: System) -> list[Path | int]:
    return [system.program("dash"), PROGRAMS / "image-build.sh", system.root / "usr",
            system.input(inputs.debian_package, 100, "deb"), system.size(20, 1),
            system.input(inputs.configure_script, system.size(12, 2), "sh"),
            system.input(inputs.c_source, 1, "c")]


PYTHON_START = installed("python3", "-c", "pass")
COLD = [
    start("cold-python", "python3 -c pass, all emulated, no cache", PYTHON_START,
          within(1.1, "stock"), within(12, "native"), ours=TCG_ONLY),
    start("first-run", "python3 -c pass, with an empty cache", PYTHON_START,
          within(1.15, "stock"), ours=Setup(cache=Cache.COLD)),
    start("cold-true", "true, with every LID and no cache", installed("true"),
          within(1.03, "stock"), ours=NO_CACHE, rounds=60),
]

WARM_STARTS = [
    start("warm-python", "python3 -c pass", PYTHON_START),
    start("warm-bash", "bash -c 'echo 1'", installed("bash", "-c", "echo 1")),
    start("warm-perl", "perl -e 'print 1'", installed("perl", "-e", "print 1")),
    start("warm-git", "git hash-object", installed("git", "hash-object", "--stdin")),
    replace(start("warm-cc1", "cc1 on an empty file", lambda system: [
        system.cc1(), "-quiet", "-nostdinc", "-o", "out.s", "/dev/null"]), portable=False),
]

CACHE = [
    start("warm-true", "true, with every LID", installed("true"), within(1, "stock"), rounds=30),
    replace(start("big-cache", "python3 -c pass, with a cache ten times the usual size",
                  PYTHON_START, within(1.1, "usual"), ours=Setup(cache=Cache.CROWDED), rounds=15),
            variants={"usual": DEFAULTS}, stock_rounds=2),
    Workload("cached-code", PYTHON,
             [Row("cached-code", "The python row, from the cache", [within(1.05, "fresh")])],
             variants={"fresh": NO_CACHE}, needs_hits=True),
    Workload("pss", installed("python3", "-uc", "import sys; print('ready'); sys.stdin.read()"),
             [Row("pss", "Memory (PSS) of ten Python processes",
                  [replace(within(0.15, "stock"), above_native=True)], "bytes")],
             shared_memory, needs_hits=True, rounds=2),
]

CHILDREN = [
    replace(kernels("fork", spawn, [Row("fork", "fork and exit", [within(2, "native")])]),
            needs_hits=True, stock_rounds=3),
    replace(kernels("exec", spawn, [Row("fork-exec", "fork and exec of true",
                                        [within(4, "native")]),
                                    Row("fork-sh", "fork and exec of sh -c true", [faster(3)])]),
            execs=True, needs_hits=True, stock_rounds=3),
    Workload("make", make, [Row("make", "make -j2 of 100 small C files with gcc -O2",
                                [within(1.8, "native")])],
             execs=True, needs_hits=True, portable=False, rounds=1),
    Workload("image-build", image_build,
             [Row("image-build", "An image's build in a compiled root: dpkg, pip, configure, make",
                  [within(2, "native")])],
             ours=Setup(cache=Cache.COMPILED), execs=True, portable=False, rounds=2),
]

GROUPS = [
    Group("cold", "Cold starts", COLD),
    Group("warm", "Warm starts", WARM_STARTS, [Summary(
        Row("warm-mean", "Geometric mean", [within(2.2, "native")]), row_names(WARM_STARTS))]),
    Group("cache", "The translation cache", CACHE),
    Group("children", "Child processes", CHILDREN),
]
