# SPDX-License-Identifier: GPL-2.0-or-later
"""Jobs whose AArch64 instructions are counted, as the difference between two sizes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from bench import PROGRAMS, inputs
from bench.model import TCG_ONLY, Group, Row, Summary, Workload, row_names, within
from bench.system import System
from bench.workloads.emulation import cc1, xz
from bench.workloads.passthrough import sqlite_shell

SizedCommand = Callable[[System, int], Sequence[str | Path | int]]


def job(name: str, title: str, command: SizedCommand, sizes: tuple[int, int],
        limit: float = 2.5) -> Workload:
    return Workload(name, lambda system: command(system, sizes[1]),
                    [Row(name, title, [within(limit, "native")], "instructions")], ours=TCG_ONLY,
                    baseline=lambda system: command(system, sizes[0]), with_box64=True)


def script(name: str, title: str, interpreter: str, file: str) -> Workload:
    return job(name, title,
               lambda system, turns: [system.program(interpreter), PROGRAMS / file, turns],
               (1, 3), 1.7)


def c_job(name: str, title: str, source: str = "", flags: str = "", x86_64: str = "",
          aarch64: str = "") -> Workload:
    """One of programs/jobs/, with flags for both machines and for each."""
    def command(system: System, rounds: int) -> list[Path | int]:
        own = x86_64 if system.arch == "x86_64" else aarch64
        return [system.compile(f"job-{name}", ["jobs/main.c", f"jobs/{source or name}.c"],
                               *f"{flags} {own} -pthread -lm".split()), rounds]

    return job(name, title, command, (2, 6))


def threaded(workload: Workload) -> Workload:
    name, row, baseline = f"threaded-{workload.name}", workload.rows[0], workload.baseline
    assert baseline
    return replace(workload, name=name, threaded=True,
                   rows=[replace(row, name=name, title=f"{row.title}, threaded")],
                   command=lambda system: [*workload.command(system), "threaded"],
                   baseline=lambda system: [*baseline(system), "threaded"])


INTERPRETERS = [script("python", "Python", "python3", "mixed.py"),
                script("perl", "Perl", "perl", "mixed.pl"),
                script("lua", "Lua", "lua5.4", "mixed.lua")]
CC1 = replace(job("cc1", "cc1 -O2", cc1, (4, 10), 1.7), portable=False)
SORT = c_job("sort", "Sorting")
HEAP = c_job("heap", "Heap operations")
VECTORS = c_job("vectors", "Vectorised floating point, SSE", flags="-O3")

MIX = [
    *INTERPRETERS, SORT, HEAP,
    c_job("hash", "Hash mixing"),
    c_job("bignum", "Bignum with carries"),
    VECTORS,
    c_job("scalar", "Scalar floating point"),
    c_job("crc32c", "The CRC32 instruction", "crc32", x86_64="-msse4.2",
          aarch64="-march=armv8-a+crc"),
    *map(threaded, [SORT, HEAP, VECTORS, c_job("atomics", "Atomics")]),
]

OTHERS = [
    CC1,
    c_job("avx2", "Vectorised floating point, AVX2 and FMA", "vectors", "-O3 -ffp-contract=fast",
          x86_64="-march=x86-64-v3"),
    c_job("long-double", "long double: x87, against 128 bits in software"),
]

INTEGER = [
    job("sqlite3", "sqlite3: insert, index and scan", sqlite_shell, (2000, 8000)),
    *INTERPRETERS, CC1,
    job("xz-emulated", "xz -6", lambda system, size: xz(system, system.input(inputs.prose, size)),
        (20_000, 80_000)),
    job("fib", "Recursive fib in C",
        lambda system, n: [system.c_program("fib", *system.libbench()), n], (27, 31)),
]

GROUPS = [
    Group("mix", "Interpreters and C kernels", MIX, [Summary(
        Row("mix-mean", "Geometric mean", [within(1.5, "native"), within(1, "box64")],
            "instructions"), row_names(MIX))]),
    Group("others", "A compiler, AVX2 and x87", OTHERS),
    Group("integer", "Integer programs, all emulated", INTEGER,
          [Summary(Row("integer-mean", "Geometric mean"), row_names(INTEGER))]),
]
