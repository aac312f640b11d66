# SPDX-License-Identifier: GPL-2.0-or-later
"""A few seconds of real work, with passthrough off and on."""

import sys
from dataclasses import replace

from bench import BUILD, BenchError
from bench.columns import Translators, default_guest_root
from bench.model import TCG_ONLY, Row, Workload
from bench.runner import Options, measure
from bench.system import MACHINE, System
from bench.tables import cell_text, times
from bench.verdicts import ratio
from bench.workloads.passthrough import libm_loop, sqlite_shell

PBKDF2 = ("kdf -keylen 32 -kdfopt digest:SHA256 -kdfopt pass:demo -kdfopt salt:demo "
          "-kdfopt iter:200000 PBKDF2").split()
WORKLOADS = [
    Workload("sqlite3", lambda system: sqlite_shell(system, system.size(100_000, 100)),
             [Row("sqlite3", "insert, index and scan 100,000 rows")],
             native_libraries=["libsqlite3.so.0"]),
    Workload("openssl", lambda system: [system.program("openssl"), *PBKDF2],
             [Row("openssl", "derive a key in 200,000 rounds")],
             native_libraries=["libcrypto.so.3"]),
    Workload("libm", lambda system: libm_loop(system, system.size(1_000_000, 100)),
             [Row("libm", "4 million calls of sin, exp, log, pow")],
             native_libraries=["libm.so.6"]),
]
LINE = "{:<9}{:<39}{:>9}{:>9}{:>10}{:>9}"


def main() -> int:
    translators = Translators(System("x86_64", default_guest_root()), System(MACHINE), stock=[],
                              ours=[str(BUILD / "qemu-x86_64")], skipped=["stock"])
    print("x86-64 programs under qemu-lid, with library passthrough off and on:\n")
    print(LINE.format("", "", "off", "on", "speed-up", "native"), flush=True)
    problems = []
    for workload in WORKLOADS:
        row = workload.rows[0]
        workload = replace(workload, ours=replace(TCG_ONLY, lid="auto"), variants={"off": TCG_ONLY})
        cells = measure(workload, translators, Options(rounds=1))
        text = {name: cell_text(cell, row.unit) for name, cell in cells[row.name].items()}
        print(LINE.format(row.name, row.title, text["off"], text["ours"],
                          times(ratio(cells, row.name, "off", "ours")), text["native"]), flush=True)
        problems += [f"{row.name}: {cell.failure or cell.doubt}"
                     for cell in cells[row.name].values() if cell.failure or cell.doubt]
    print("", *problems or ["Every run gave the same output as the native one."], sep="\n")
    print("Run your own program with: scripts/run PROGRAM [ARGS]")
    return bool(problems)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (BenchError, OSError) as error:
        sys.exit(f"scripts/demo: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
