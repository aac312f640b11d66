# SPDX-License-Identifier: GPL-2.0-or-later
"""Work in libraries that go native, and the cost of crossing into them."""

from dataclasses import replace
from pathlib import Path

from bench import PROGRAMS, inputs
from bench.model import NEAR_NATIVE, NO_CACHE, Group, Row, Target, Workload, faster, within
from bench.system import System
from bench.workloads.common import LIBBENCH, blas, kernels, rsa, speed

SQLITE = "libsqlite3.so.0"
NO_SLOWER = [within(1, "stock")]


def sqlite_shell(system: System, rows: int) -> list[str | Path]:
    return [system.program("sqlite3"), ":memory:", f"""
        CREATE TABLE t(id INTEGER PRIMARY KEY, k INTEGER, name TEXT);
        WITH RECURSIVE n(i) AS (VALUES(1) UNION ALL SELECT i + 1 FROM n WHERE i < {rows})
            INSERT INTO t SELECT i, i * 7919 % 100003, printf('name-%d', i * 31 % 65537) FROM n;
        CREATE INDEX by_name ON t(name);
        SELECT count(*), sum(k), max(name) FROM t WHERE name LIKE '%7%';
        SELECT k % 10, count(*), min(name) FROM t GROUP BY 1;"""]


def libm_loop(system: System, iterations: int) -> list[Path | int]:
    return [system.c_program("libm-loop", "-lm"), iterations]


def python_sqlite(system: System, rows: int) -> list[Path | int]:
    return [system.program("python3"), PROGRAMS / "sqlite_rows.py", rows]


def compressor(name: str, level: int, soname: str) -> Workload:
    return replace(kernels(
        name, lambda system: [system.kernels("compress", "-lz", "-llzma", "-lzstd", "-lbz2"),
                              system.input(inputs.prose, system.size(50_000_000, 1_000_000))],
        [Row(name, f"Compress 50 MB at level {level} and expand it", [NEAR_NATIVE])], soname),
        rounds=2)


def calls(system: System) -> list[Path | int]:
    return [system.kernels("calls", *system.libbench()), system.size(10_000_000, 200_000)]


def nanoseconds(limit: float) -> Target:
    """A time on a machine where brk(0) takes 116 ns, scaled to this one."""
    return within(limit / 116, "native", "brk")


RSA_2048 = rsa(2048, NEAR_NATIVE)
ZLIB = compressor("zlib", 6, "libz.so.1")
LIBRARIES = [
    Workload("sqlite-shell", lambda system: sqlite_shell(system, system.size(600_000, 30_000)),
             [Row("sqlite-shell", "sqlite3: insert, index and scan 600,000 rows",
                  [within(1.25, "native")])], native_libraries=[SQLITE], rounds=5),
    RSA_2048,
    speed("aes-gcm", "-bytes 16384 -evp aes-128-gcm",
          [Row("aes-gcm", "openssl speed, AES-128-GCM on 16 KiB", [NEAR_NATIVE])],
          lambda _: ["enc", "-aes-128-ctr", "-K", "01" * 16, "-iv", "02" * 16, "-in"]),
    Workload("libm-loop", lambda system: libm_loop(system, system.size(3_000_000, 200_000)),
             [Row("libm-loop", "12 million calls of sin, exp, log and pow",
                  [faster(5), faster(10)])], native_libraries=["libm.so.6"], rounds=5),
    ZLIB,
    compressor("xz", 0, "liblzma.so.5"),
    compressor("zstd", 3, "libzstd.so.1"),
    compressor("bzip2", 1, "libbz2.so.1.0"),
    blas("blas", 1000, [Row(name, f"OpenBLAS {name}, 1000×1000", [NEAR_NATIVE])
                        for name in ("dgemm", "dsyrk")]),
    kernels("tls", lambda system: [system.kernels("tls", "-lssl", "-lcrypto"), system.size(256, 8)],
            [Row("tls", "256 MiB over TLS 1.3 on a Unix socket", [NEAR_NATIVE])], "libssl.so.3"),
    Workload("python-sqlite", lambda system: python_sqlite(system, system.size(200_000, 10_000)),
             [Row("python-sqlite", "Python inserts and reads 200,000 rows one by one",
                  [faster(1.5)])], native_libraries=[SQLITE]),
]

ROUND_TRIPS = replace(kernels("round-trips", calls, [
    Row("brk", "The system call brk(0), as a yardstick", [nanoseconds(130)]),
    Row("leaf-call", "Call an empty leaf function", [within(0.1, "stock", "brk")]),
    Row("other-call", "Call any other empty function", [nanoseconds(15), *NO_SLOWER]),
    Row("callback", "An empty typed callback", [nanoseconds(25), *NO_SLOWER]),
], "libbench.so"), ours=LIBBENCH, stock_rounds=3)
CROSSINGS = [
    ROUND_TRIPS,
    Workload("binding", lambda system: [system.program("openssl"), "prime", 97],
             [Row("binding", "openssl prime 97, no cache: binding 5,900 functions", NO_SLOWER)],
             ours=NO_CACHE, native_libraries=["libcrypto.so.3"], rounds=7, stock_rounds=7),
    kernels("sqlite-callbacks",
            lambda system: [system.kernels("sqlite-callbacks", "-lsqlite3"), 20_000],
            [Row("sql-function", "A guest SQL function, per row", NO_SLOWER),
             Row("virtual-table", "A guest virtual table, per row", NO_SLOWER)], SQLITE),
    # Whether strlen goes native is its LID's choice, so only zlib is checked.
    replace(kernels("tiny-calls",
                    lambda system: [system.kernels("tiny-calls", "-fno-builtin", "-lz"), 10_000],
                    [Row("strlen", "strlen of 8 bytes", NO_SLOWER),
                     Row("crc32", "crc32 of 16 bytes", NO_SLOWER)], "libz.so.1"), stock_rounds=3),
    replace(kernels("call-memory", calls, [
        Row("memory-early", "Resident memory after 100,000 calls and callbacks", unit="bytes"),
        Row("memory-late", "The same after ten million more",
            [within(1.05, "ours", "memory-early")], "bytes"),
    ], "libbench.so"), ours=LIBBENCH, rounds=1),
]

GROUPS = [Group("libraries", "Libraries passed through", LIBRARIES),
          Group("crossings", "Crossing between guest and host", CROSSINGS)]
