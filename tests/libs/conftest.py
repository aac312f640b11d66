# SPDX-License-Identifier: GPL-2.0-or-later
"""Runs one program on the C libraries of two Debian releases, for x86-64 and AArch64."""

import fcntl
import subprocess

import pytest
from harness import AARCH64_SYSROOT, BUILD, HANG_SECONDS, ROOT, compile_c, run
from passthrough.building import ON_ALL
from passthrough.fixtures import build, builder, make_emulator  # noqa: F401

ROOTS = ROOT / "build/import-roots"

# A test asks for the arm64 guest too with on_all or with_all_libraries.
emulator = pytest.fixture(make_emulator, params=ON_ALL[:2], name="emulator")


@pytest.fixture(scope="session")
def generated_again(tmp_path_factory):
    """Runs scripts/import-libs once for all workers. It also unpacks the Debian roots."""
    directory = tmp_path_factory.getbasetemp()
    if directory.name.startswith("popen-gw"):
        directory = directory.parent
    with (directory / "generated.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (directory / "generated").exists():
            result = run([ROOT / "scripts/import-libs", "--output", directory / "generating"])
            assert result.status == 0, result.stderr
            (directory / "generating").rename(directory / "generated")
    return directory / "generated"


@pytest.fixture(scope="session")
def debian_libraries(generated_again):
    """The library directory of each root, by names such as trixie-arm64."""
    return {root.name: next(root.glob("usr/lib/*-linux-gnu")) for root in ROOTS.glob("*-a??64")}


@pytest.fixture
def on_every_glibc(debian_libraries, tmp_path):
    def outputs(sources, *arguments):
        options = [f"-iquote{ROOT}", *sources, "-lm"]
        compile_c(tmp_path / "amd64", *options)
        compile_c(tmp_path / "arm64", *options,
                  compiler=["aarch64-linux-gnu-gcc", f"--sysroot={AARCH64_SYSROOT}"])
        found = {}
        for name, directory in debian_libraries.items():
            if name.startswith("bullseye"):
                continue
            arch = name.partition("-")[2]
            emulator = [BUILD / "outer/qemu-aarch64"] if arch == "arm64" else []
            found[name] = subprocess.check_output(
                [*emulator, next(directory.glob("ld-linux-*")), "--library-path", directory,
                 tmp_path / arch, *arguments], env={}, timeout=HANG_SECONDS)
        assert len(found) == 4
        return found

    return outputs
