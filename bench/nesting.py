# SPDX-License-Identifier: GPL-2.0-or-later
"""Gets and starts AArch64 programs: our build, native programs and box64."""

import re
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bench import BUILD, ROOT, BenchError, counting

OUR_ROOT = BUILD / "aarch64-root"
NATIVE_ROOT = BUILD / "sysroot-native-aarch64"
BOX64_ROOT = BUILD / "sysroot-box64"
BOX64_SUITE = "forky"


@dataclass(frozen=True)
class Outer:
    counts: bool
    cpu: str | None = None

    def command(self, root: Path) -> list[str]:
        """What runs a program whose libraries are under `root`."""
        return [str(BUILD / ("outer-plugins" if self.counts else "outer") / "qemu-aarch64"),
                "-L", str(root), *(["-cpu", self.cpu] if self.cpu else []),
                *(counting.plugin_flags() if self.counts else [])]

    def check_cpu(self) -> None:
        listing = subprocess.run([self.command(OUR_ROOT)[0], "-cpu", "help"], text=True,
                                 capture_output=True).stdout
        if self.cpu and self.cpu.partition(",")[0] not in listing.split()[2:]:
            raise BenchError(f"qemu-aarch64 has no CPU named {self.cpu} "
                             "(try cortex-a72, neoverse-n1, neoverse-v1 or max)")


def unpack(root: Path, suite: str, *packages: str) -> bool:
    return not subprocess.run([ROOT / "scripts/sysroot", root, suite, "arm64", *packages],
                              stdout=sys.stderr).returncode


def packages_in(*names: str) -> list[str]:
    lists = "".join((ROOT / "scripts/packages" / name).read_text() for name in names)
    return re.sub("#.*", "", lists).split()


def unpack_native_programs() -> None:
    if not unpack(NATIVE_ROOT, "bookworm", *packages_in("bench", "sysroot-x86_64")):
        raise BenchError("cannot unpack Debian's arm64 programs; --skip native does without")


def box64_command(outer: Outer | None) -> list[str]:
    """It needs its own release's C library."""
    libraries = BOX64_ROOT / "usr/lib/aarch64-linux-gnu"
    loader = [f"{libraries}/ld-linux-aarch64.so.1", "--library-path", str(libraries)]
    return [*(outer.command(BOX64_ROOT) if outer else loader), f"{BOX64_ROOT}/usr/bin/box64"]


def unpack_box64(command: Sequence[str]) -> str:
    """Return its version."""
    if not unpack(BOX64_ROOT, BOX64_SUITE, "box64"):
        raise BenchError("cannot unpack Debian's box64; --skip box64,box64-exact does without")
    banner = subprocess.run([*command, "--version"], text=True, stdout=subprocess.PIPE,
                            stderr=subprocess.STDOUT).stdout
    version = re.search(r"\bv(\d[\d.]+)", banner)
    if not version:
        raise BenchError(f"box64 does not run: {banner.strip()}")
    return version[1]
