# SPDX-License-Identifier: GPL-2.0-or-later
"""The root and the columns for arm64 programs on an x86-64 machine."""

import compileall
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from bench import BUILD, ROOT, BenchError, nesting
from bench.columns import Column, Translators
from bench.model import Workload

GUEST_ROOT = BUILD / "sysroot-bench-arm64"
STOCK = BUILD / "outer/qemu-aarch64"
# Stock QEMU with our default CPU shows what that choice gains by itself.
SAME_CPU = {"QEMU_CPU": "neoverse-n1"}


def unpack_root() -> None:
    """Also do what the packages' own scripts would have done."""
    if not nesting.unpack(GUEST_ROOT, "bookworm", *nesting.packages_in("bench-arm64")):
        raise BenchError("cannot unpack Debian's arm64 programs")
    awk = GUEST_ROOT / "usr/bin/awk"
    if not awk.exists():
        for library in GUEST_ROOT.glob("usr/lib/python3*"):
            compileall.compile_dir(library, quiet=2)
        (GUEST_ROOT / "sys").mkdir(exist_ok=True)
        awk.symlink_to("mawk")


@dataclass(frozen=True)
class Arm64Translators(Translators):
    """A workload that starts other programs runs inside the root, so that all are arm64."""

    def in_root(self, name: str, interpreter: str) -> Column:
        shared = ROOT, BUILD.resolve(), Path(self.ours[0]).resolve().parent, tempfile.gettempdir()
        return Column(name, self.guest, [str(ROOT / "bench/in-root"), str(self.guest.root),
                                         interpreter, *map(str, dict.fromkeys(shared)), "--"],
                      chrooted=True)

    def stock_columns(self, workload: Workload, scratch: Path) -> list[Column]:
        stock = (self.in_root("stock", self.stock[0]) if workload.execs else
                 super().stock_columns(workload, scratch)[0])
        return [stock, replace(stock, name="stock-n1", env=SAME_CPU)]

    def our_columns(self, workload: Workload) -> list[Column]:
        columns = super().our_columns(workload)
        if not workload.execs:
            return columns
        prefix = [*self.in_root("ours", "").prefix, *self.ours]
        return [replace(column, prefix=prefix, chrooted=True) for column in columns]
