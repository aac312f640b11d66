# SPDX-License-Identifier: GPL-2.0-or-later
"""Code that stays emulated: no passthrough and no cache."""

from dataclasses import replace
from pathlib import Path

from bench import PROGRAMS, inputs
from bench.model import TCG_ONLY, Command, Group, Row, Summary, Workload, faster, row_names, within
from bench.system import System
from bench.workloads.common import kernels
from bench.workloads.passthrough import sqlite_shell


def program(name: str, title: str, command: Command) -> Workload:
    return Workload(name, command, [Row(name, title)], ours=TCG_ONLY, stock_rounds=2,
                    with_box64=True)


def script(interpreter: str, name: str, size: int) -> Command:
    return lambda system: [system.program(interpreter), PROGRAMS / name,
                           system.size(size, size // 8)]


def fib(system: System) -> list[Path | int]:
    return [system.c_program("fib", *system.libbench()), system.size(39, 34)]


def cc1(system: System, functions: int) -> list[str | Path]:
    return [system.cc1(), "-quiet", "-nostdinc", "-O2", "-o", "out.s",
            system.input(inputs.c_source, functions, "c")]


def xz(system: System, file: Path) -> list[str | Path]:
    return [system.program("xz"), "-6", "-T1", "-c", file]


def floats(system: System) -> list[Path | int]:
    avx2 = '__attribute__((target("avx2,fma")))' if system.arch == "x86_64" else ""
    return [system.kernels("floats", "-O3", "-fno-math-errno", f"-DWIDEST_VECTORS={avx2}"), 20]


PYTHON = script("python3", "mixed.py", 40)
INTEGER = [
    program("sqlite3", "sqlite3: insert, index and scan 200,000 rows",
            lambda system: sqlite_shell(system, system.size(200_000, 30_000))),
    program("python", "Python: calls, dictionaries, strings, sorting", PYTHON),
    program("perl", "Perl: the same", script("perl", "mixed.pl", 24)),
    program("lua", "Lua: the same", script("lua5.4", "mixed.lua", 40)),
    replace(program("cc1", "cc1 -O2 on 50 functions",
                    lambda system: cc1(system, system.size(50, 5))), portable=False),
    program("xz-emulated", "xz -6 on 2 MB", lambda system: xz(
        system, system.input(inputs.prose, system.size(2_000_000, 300_000)))),
    program("fib", "Recursive fib(39) in C", fib),
]

FLOAT = [replace(kernels("floats", floats, [Row(name, title) for name, title in {
    "nbody": "Scalar double: gravity, with division and square root",
    "mandelbrot": "Scalar float: multiply, add and compare",
    "stencil": "SSE double: a five-point stencil",
    "saxpy": "SSE float: multiply and add",
    "matmul": "AVX2 double: matrix product with FMA",
}.items()]), ours=TCG_ONLY, stock_rounds=2, with_box64=True)]

THREADS = [replace(kernels(
    "threads", lambda system: [system.kernels("threads"), system.size(16_000, 400)],
    [Row("threads-1", "Calls and indirect branches on one thread"),
     Row("threads-2", "The same total work on 2 threads", [faster(1.8, "ours", "threads-1")]),
     Row("threads-200", "The same on 200 threads", [within(1.15, "ours", "threads-2")]),
     Row("threads-idle", "Start and join 200 threads that do nothing", [within(3, "native")])]),
    ours=TCG_ONLY, wall_clock=True)]

GROUPS = [
    Group("integer", "Integer programs, all emulated", INTEGER, [Summary(
        Row("integer-mean", "Geometric mean", [within(1.7, "native")]), row_names(INTEGER))]),
    Group("float", "Floating point, all emulated", FLOAT, [Summary(
        Row("float-mean", "Geometric mean", [within(1.6, "native")]), row_names(FLOAT))]),
    Group("scaling", "Threads, all emulated", THREADS),
]
