# SPDX-License-Identifier: GPL-2.0-or-later
"""What passthrough, fast TCG and the cache each contribute."""

from bench.model import NO_CACHE, TCG_ONLY, Command, Group, Row, Workload
from bench.workloads.emulation import script
from bench.workloads.passthrough import SQLITE, libm_loop, python_sqlite, sqlite_shell
from bench.workloads.processes import PYTHON_START

# Each adds to the one before, since the other two parts are built on our translator.
STEPS = {"fast-tcg": TCG_ONLY, "passthrough": NO_CACHE}


def part(name: str, title: str, command: Command, *sonames: str) -> Workload:
    return Workload(f"parts-{name}", command, [Row(f"parts-{name}", title)], variants=STEPS,
                    native_libraries=sonames, needs_hits=True, rounds=2)


GROUP = Group("parts", "What each part contributes, as speed-up over stock", [
    part("sqlite", "sqlite3 on 100,000 rows",
         lambda system: sqlite_shell(system, system.size(100_000, 10_000)), SQLITE),
    part("libm", "4 million libm calls",
         lambda system: libm_loop(system, system.size(1_000_000, 100_000)), "libm.so.6"),
    part("python-sqlite", "Python with 50,000 SQLite rows",
         lambda system: python_sqlite(system, system.size(50_000, 2000)), SQLITE),
    part("python", "Python computing", script("python3", "mixed.py", 16)),
    part("start", "python3 -c pass", PYTHON_START),
])
