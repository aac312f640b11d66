# SPDX-License-Identifier: GPL-2.0-or-later
"""Shapes of workload that several groups use."""

from collections.abc import Sequence

from bench import PROGRAMS, inputs
from bench.meters import openssl_speed, self_timed
from bench.model import Command, Row, Setup, Target, Workload

LIBBENCH = Setup(lid=str(PROGRAMS / "libbench.lid"))


def kernels(name: str, program: Command, rows: Sequence[Row], *sonames: str) -> Workload:
    """`program` gives a kernel.h program and its size. Each row names one of its kernels."""
    return Workload(name, lambda system: [*program(system), *(row.name for row in rows)], rows,
                    self_timed, native_libraries=sonames)


def speed(name: str, arguments: str, rows: Sequence[Row], witness: Command) -> Workload:
    return Workload(
        name,
        lambda system: [system.program("openssl"), *f"speed -mr -seconds 1 {arguments}".split()],
        rows, openssl_speed, native_libraries=["libcrypto.so.3"], rounds=3,
        witness=lambda system: [system.program("openssl"), *witness(system),
                                system.input(inputs.prose, 100_000)])


def rsa(bits: int, target: Target) -> Workload:
    rows = [Row(f"rsa{bits}-{verb}", f"openssl speed rsa{bits}, {verb}", [target])
            for verb in ("sign", "verify")]
    return speed(f"rsa{bits}", f"rsa{bits}", rows, lambda system: [
        "dgst", "-binary", "-sign", system.input(inputs.rsa_key, bits, "pem")])


def blas(name: str, order: int, rows: Sequence[Row]) -> Workload:
    return kernels(
        name, lambda system: [system.kernels("blas", "-l:libblas.so.3", "-l:liblapack.so.3"),
                              system.size(order, 64)], rows, "libblas.so.3")
