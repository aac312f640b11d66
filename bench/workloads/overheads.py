# SPDX-License-Identifier: GPL-2.0-or-later
"""Work that gains little from our additions and pays for their bookkeeping."""

from dataclasses import replace
from pathlib import Path

from bench.model import Group, Row, Workload, within
from bench.system import System
from bench.workloads.common import kernels


def no_slower(name: str, title: str) -> Row:
    return Row(name, title, [within(1, "stock")])


def changing_code(name: str, *rows: Row) -> Workload:
    def command(system: System) -> list[str | Path]:
        return [system.kernels("changing-code"), system.libbench()[0]]

    return replace(kernels(name, command, rows), stock_rounds=3)


GROUP = Group("overheads", "Changing code, and system calls", [
    changing_code(
        "mapping",
        no_slower("dlopen", "dlopen and dlclose of a small library"),
        no_slower("dlopen-zlib", "The same with zlib, which has a LID"),
        no_slower("map-header", "Executable mmap and munmap of a library's first page"),
        no_slower("map-library", "The same with its text"),
        no_slower("map-code", "mmap a page, write a function, call it and munmap")),
    changing_code(
        "rewriting",
        no_slower("rewrite-one", "Rewrite a function and call it"),
        no_slower("rewrite-among", "Rewrite one of a page's 128 functions and call all"),
        no_slower("rewrite-protected", "The same, between two calls of mprotect"),
        no_slower("rewrite-all", "Rewrite all 128 and call them"),
        no_slower("rewrite-self", "Run 32 stores that each patch the next instruction")),
    replace(kernels("large-write", lambda system: [system.kernels("large-write"), 16],
                    [no_slower("large-write", "write of 16 MiB to /dev/null")]), stock_rounds=3),
])
