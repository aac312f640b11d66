# SPDX-License-Identifier: GPL-2.0-or-later
"""The kernels: Debian 13's own, and others built from its source package."""

import lzma
import os
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from buildlib import ROOT, BuildError, locked, notice

STORE = ROOT / "build/arm-kernel"
PACKAGED = {"4k": "arm64", "16k": "arm64-16k"}
BUILT = {
    "64k": ["ARM64_64K_PAGES", "ARM64_VA_BITS_48"],
    "4k-39bit": ["ARM64_4K_PAGES", "ARM64_VA_BITS_39"],
}
NAMES = [*PACKAGED, *BUILT]
MODULES = "netfs", "9pnet", "9pnet_virtio", "9p", "overlay", "binfmt_misc"  # in loading order


@dataclass
class Kernel:
    image: Path
    modules: list[Path]


def run(*command: str | Path, cwd: Path | None = None) -> None:
    if subprocess.run(command, cwd=cwd, stdin=subprocess.DEVNULL, stdout=2).returncode:
        raise BuildError(f"{command[0]} failed")


def unpack(directory: Path, architecture: str, package: str) -> Path:
    run(ROOT / "scripts/sysroot", directory, "trixie", architecture, package)
    return directory


def take_packaged(flavour: str, scratch: Path, result: Path) -> None:
    root = unpack(scratch / "root", "arm64", f"linux-image-{flavour}")
    shutil.copy(next(root.glob("boot/vmlinuz-*")), result / "image")
    for number, name in enumerate(MODULES):
        module = next(root.glob(f"usr/lib/modules/**/{name}.ko.xz"))
        (result / f"{number}-{name}.ko").write_bytes(lzma.decompress(module.read_bytes()))


def build(options: list[str], scratch: Path, result: Path) -> None:
    root = unpack(scratch / "root", "amd64", "linux-source")
    source = scratch / "source"
    source.mkdir()
    run("tar", "-xf", next(root.glob("usr/src/linux-source-*.tar.xz")), "--strip-components=1",
        cwd=source)
    wanted = scratch / "wanted.config"
    wanted.write_text(Path(__file__).with_name("kernel.config").read_text()
                      + "".join(f"CONFIG_{option}=y\n" for option in options))
    make = ["make", "-s", f"-j{os.cpu_count()}", "ARCH=arm64", "CROSS_COMPILE=aarch64-linux-gnu-"]
    run(*make, f"KCONFIG_ALLCONFIG={wanted}", "allnoconfig", cwd=source)
    run(*make, "Image", cwd=source)
    shutil.copy(source / "arch/arm64/boot/Image", result / "image")


def get(name: str) -> Kernel:
    """Fetch or build a kernel, unless that has been done."""
    directory = STORE / name
    with locked(directory):
        if not directory.exists():
            with tempfile.TemporaryDirectory(dir=STORE) as scratch:
                result = Path(scratch, "result")
                result.mkdir()
                if name in PACKAGED:
                    take_packaged(PACKAGED[name], Path(scratch), result)
                else:
                    notice(f"building a {name} kernel, which takes some minutes")
                    build(BUILT[name], Path(scratch), result)
                result.rename(directory)
    return Kernel(directory / "image", sorted(directory.glob("*.ko")))
