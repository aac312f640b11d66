# SPDX-License-Identifier: GPL-2.0-or-later
"""The experiments of the paper on shared-library passthrough that qemu-lid builds on."""

from dataclasses import replace

from bench.meters import self_timed
from bench.model import NEAR_NATIVE, Group, Row, Summary, Target, Workload, faster, row_names
from bench.workloads.common import LIBBENCH, blas, kernels, rsa, speed
from bench.workloads.emulation import fib
from bench.workloads.passthrough import RSA_2048, SQLITE, ZLIB

SQLITE_TESTS = [
    "1,000 INSERTs", "25,000 INSERTs in a transaction", "25,000 INSERTs into an indexed table",
    "100 SELECTs without an index", "100 SELECTs on a string comparison", "Creating an index",
    "5,000 SELECTs with an index", "1,000 UPDATEs without an index", "25,000 UPDATEs with an index",
    "25,000 text UPDATEs with an index", "INSERTs from a SELECT", "DELETE without an index",
    "DELETE with an index", "A big INSERT after a big DELETE",
    "A big DELETE, then many small INSERTs", "DROP TABLE"]
BLOCK_SIZES = [16, 64, 256, 1024, 8192, 16384]
BLAS_ROUTINES = "axpy dot gemv ger symv gemm symm syrk syr2k trmm trsm getrf potrf".split()
LIBM_FUNCTIONS = "sqrt exp log pow sin cos tan asin acos atan atan2".split()


def faster_or_native(limit: float) -> Target:
    return replace(faster(limit), alternative=NEAR_NATIVE)


SQLITE_TARGET, OPENSSL_TARGET, BLAS_TARGET = map(faster_or_native, (8, 10, 20))


def sqlite_tests(style: str) -> Workload:
    return Workload(
        f"sqlite-{style}",
        lambda system: [system.kernels("sqlite-tests", "-lsqlite3"), system.size(25_000, 1000),
                        style],
        [Row(f"{style}-{number}", title, [SQLITE_TARGET])
         for number, title in enumerate(SQLITE_TESTS, 1)], self_timed, native_libraries=[SQLITE])


def digest(name: str) -> Workload:
    rows = [Row(f"{name}-{size}", f"openssl speed {name}, {size} bytes", [OPENSSL_TARGET])
            for size in BLOCK_SIZES]
    return speed(name, name, rows, lambda _: ["dgst", "-binary", f"-{name}"])


def averaged(name: str, title: str, workloads: list[Workload], *targets: Target) -> Group:
    mean = Summary(Row(f"{name}-mean", "Geometric mean", targets), row_names(workloads))
    return Group(f"paper-{name}", f"The paper: {title}", workloads, [mean])


GROUPS = [
    averaged("sqlite", "SQLite's 16 speed tests, in bulk and statement by statement",
             [sqlite_tests("bulk"), sqlite_tests("each")], SQLITE_TARGET),
    averaged("openssl", "OpenSSL",
             [rsa(1024, OPENSSL_TARGET), RSA_2048, rsa(4096, OPENSSL_TARGET),
              digest("md5"), digest("sha1")], OPENSSL_TARGET),
    averaged("blas", "OpenBLAS", [blas("blas-routines", 256, [
        Row(name, f"d{name}, order 256", [BLAS_TARGET]) for name in BLAS_ROUTINES])], BLAS_TARGET),
    averaged("libm", "libm", [kernels(
        "libm-functions", lambda system: [system.kernels("libm", "-fno-builtin", "-lm"), 10_000],
        [Row(name, f"One call of {name}") for name in LIBM_FUNCTIONS], "libm.so.6")]),
    Group("paper-other", "The paper: zlib and the fib library", [
        ZLIB,
        Workload("fib-library", fib, [Row("fib-library", "Recursive fib(39) in a library")],
                 ours=LIBBENCH, native_libraries=["libbench.so"])]),
]
