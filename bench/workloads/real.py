# SPDX-License-Identifier: GPL-2.0-or-later
"""Large programs whose hot code no LID can reach, with our defaults and a warm cache."""

import subprocess
import sys
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from bench import BUILD, PROGRAMS, inputs
from bench.meters import self_timed
from bench.model import Command, Group, Row, Workload, within
from bench.system import System

NUMPY = "numpy==2.1.3"


def real(name: str, title: str, command: Command, limit: float | None = None) -> Workload:
    targets = [within(limit, "native")] if limit else []
    return Workload(name, command, [Row(name, title, targets)], needs_hits=True, with_box64=True)


def r(system: System) -> list[str | Path | int]:
    """Start the interpreter itself, as its shell script would."""
    return [system.find("usr/lib/R/bin/exec/R"), "--vanilla", "--no-echo",
            f"--file={PROGRAMS / 'statistics.R'}", "--args", system.size(40, 4)]


def r_environment(system: System) -> Mapping[str, str]:
    return {"R_HOME": str(system.root / "usr/lib/R"), "R_DEFAULT_PACKAGES": "stats"}


def numpy(system: System) -> list[Path | int]:
    return [system.program("python3"), PROGRAMS / "matrix_product.py", system.size(1000, 200)]


def with_fetched_blas(system: System) -> Mapping[str, str]:
    wheel, store = system.wheel(NUMPY), system.directory / "native-builds"
    if not store.exists():
        subprocess.run([BUILD / "qemu-lid", "fetch", "--into", store, wheel], stdout=sys.stderr)
    return {"PYTHONPATH": str(wheel), "QEMU_LID_LIBS": str(store)}


def rustc(system: System) -> list[str | Path]:
    return [system.program("rustc"), "-O", "-Ccodegen-units=1", "--edition=2021",
            "--crate-type=lib", "--emit=asm", "-oout.s", PROGRAMS / "tally.rs"]


def javac(system: System) -> list[str | Path]:
    return [system.find("usr/lib/jvm/java-*-openjdk-*/bin/javac"), "-d", ".",
            system.input(inputs.java_source, system.size(30, 5), "java")]


def x264(system: System) -> list[str | Path]:
    return [system.program("x264"), "--quiet", "--no-progress", "--threads=1", "--cpu-independent",
            "--input-res={}x{}".format(*inputs.FRAME_SIZE), "-oout.264",
            system.input(inputs.video, system.size(120, 8), "yuv")]


def sha256(system: System) -> list[Path | int]:
    return [system.c_program("sha256", "-l:libcrypto.a"), system.size(1000, 20)]


def sha256sum(system: System) -> list[Path]:
    file = system.input(inputs.prose, 2_000_000)
    return [system.program("sha256sum"), *[file] * system.size(150, 5)]


WORKLOADS = [
    # Its sums have 64 bits on x86-64 and 113 on AArch64.
    replace(real("r", "R: sums, variances, sorting and a linear model", r, 4),
            environment=r_environment, portable=False),
    replace(real("numpy", "A NumPy wheel's own BLAS: a 1000×1000 matrix product", numpy),
            environment=lambda system: {"PYTHONPATH": str(system.wheel(NUMPY))}, meter=self_timed),
    replace(real("numpy-fetched", "The same, after qemu-lid fetch", numpy, 1.15),
            environment=with_fetched_blas, meter=self_timed, with_box64=False,
            native_libraries=["libscipy_openblas64_-ff651d7f.so"]),
    replace(real("rustc", "rustc -O on a small generic library", rustc, 2.5), portable=False),
    real("javac", "javac on 30 classes", javac, 3),
    replace(real("x264", "x264 on 120 frames of 640×360", x264), portable=False),
    real("sha256-static", "SHA-256 of 1000 MiB, by a statically linked OpenSSL", sha256, 1.5),
    real("sha256sum", "sha256sum of 300 MB", sha256sum, 1.5),
]

GROUP = Group("real", "Real programs, warm", WORKLOADS)
