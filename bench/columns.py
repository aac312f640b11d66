# SPDX-License-Identifier: GPL-2.0-or-later
"""The columns of the table: what runs a workload, and with which settings."""

import shutil
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from bench import BUILD, ROOT
from bench.model import Cache, Setup, Workload
from bench.nesting import NATIVE_ROOT, Outer
from bench.system import MACHINE, System

ELF_LAST_PADDING_BYTE = 15


@dataclass(frozen=True)
class Column:
    name: str
    system: System
    prefix: Sequence[str] = ()
    env: Mapping[str, str] = field(default_factory=dict)
    setup: Setup | None = None  # only in our emulator's columns
    chrooted: bool = False  # the system's root is its own


@dataclass(frozen=True)
class Translators:
    guest: System
    host: System  # what our emulator loads host libraries from
    stock: Sequence[str]
    ours: Sequence[str]
    peers: Mapping[str, Sequence[str]] = field(default_factory=dict)
    skipped: Collection[str] = ()
    counter: Outer | None = None  # makes the native column an Arm build
    box64: Sequence[str] = ()

    @property
    def nested(self) -> bool:
        return self.host.arch != MACHINE

    @property
    def tool(self) -> Path:
        return Path(self.ours[0] if self.ours else "").parent / "qemu-lid"

    @property
    def sysroot_flags(self) -> list[str]:
        return [] if self.guest.root == Path("/") else ["-L", str(self.guest.root)]

    def native_column(self) -> Column:
        return Column("native", System(MACHINE, small=self.guest.small))

    def stock_column(self, workload: Workload, scratch: Path) -> Column:
        if not workload.execs:
            return Column("stock", self.guest, [*self.stock, *self.sysroot_flags])
        # Stock QEMU leaves a child to the kernel. The changed byte keeps an x86-64
        # interpreter from matching its own binfmt_misc entry.
        interpreter = Path(shutil.copy(self.stock[0], scratch / "stock-interpreter"))
        with interpreter.open("r+b") as file:
            file.seek(ELF_LAST_PADDING_BYTE)
            file.write(b"\1")
        return Column("stock", self.guest, [str(ROOT / "bench/under-binfmt"), str(interpreter)],
                      {"QEMU_LD_PREFIX": str(self.guest.root)} if self.sysroot_flags else {})

    def stock_columns(self, workload: Workload, scratch: Path) -> list[Column]:
        return [self.stock_column(workload, scratch)]

    def our_column(self, name: str, setup: Setup) -> Column:
        env = {"QEMU_LID": setup.lid}
        if setup.lid.endswith("/libbench.lid"):
            self.host.libbench()
            env["LD_LIBRARY_PATH"] = str(self.host.directory)
        return Column(name, self.guest, [*self.ours, *self.sysroot_flags], env, setup)

    def our_columns(self, workload: Workload) -> list[Column]:
        return [self.our_column(name, setup)
                for name, setup in {"ours": workload.ours, **workload.variants}.items()]

    def box64_columns(self, workload: Workload) -> list[Column]:
        defaults = {"BOX64_NOBANNER": "1", "BOX64_LOG": "0",
                    "BOX64_LD_LIBRARY_PATH": str(self.guest.root / "usr/lib/x86_64-linux-gnu")}
        if workload.ours.cache is Cache.OFF:
            # Or the second size would find the first one's translations.
            defaults["BOX64_DYNACACHE"] = "0"
        exact = {"BOX64_DYNAREC_FASTNAN": "0", "BOX64_DYNAREC_FASTROUND": "0"}
        if workload.threaded:
            exact["BOX64_DYNAREC_STRONGMEM"] = "3"
        return [Column(name, self.guest, self.box64, env)
                for name, env in [("box64", defaults), ("box64-exact", defaults | exact)]
                if self.box64 and workload.with_box64 and name not in self.skipped]

    def reference(self, workload: Workload, scratch: Path) -> Column:
        """The column whose output is right by definition."""
        if self.guest.arch == MACHINE or workload.portable:
            return self.native_column()
        return self.stock_columns(workload, scratch)[0]

    def columns(self, workload: Workload, scratch: Path) -> list[Column]:
        columns = [] if self.nested else [self.native_column()]
        if self.counter:
            columns.append(Column("native", System("aarch64", NATIVE_ROOT, self.guest.small),
                                  self.counter.command(NATIVE_ROOT)))
        columns += self.stock_columns(workload, scratch)
        columns += self.our_columns(workload)
        columns += self.box64_columns(workload)
        # An x86-64 kernel would run a peer's children natively, and nothing would show it.
        if not (workload.execs and MACHINE == "x86_64"):
            columns += [
                Column(name, self.guest,
                       [word.replace("{sysroot}", str(self.guest.root)) for word in command])
                for name, command in self.peers.items()]
        return [column for column in columns if column.name not in self.skipped]


def default_guest_root() -> Path:
    return Path("/") if MACHINE == "x86_64" else BUILD / "sysroot-x86_64"
