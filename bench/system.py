# SPDX-License-Identifier: GPL-2.0-or-later
"""Finds and builds the programs of one architecture, and their input files."""

import platform
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from bench import BUILD, PROGRAMS, BenchError

MACHINE = platform.machine()
OUTPUT = BUILD / "bench"
CFLAGS = ["-O2", "-Wall", "-ffp-contract=off"]  # AArch64 would fuse, and round differently


def is_stale(output: Path, *sources: Path) -> bool:
    return not output.exists() or any(
        source.stat().st_mtime > output.stat().st_mtime for source in sources)


@dataclass(frozen=True)
class System:
    arch: str
    root: Path = Path("/")
    small: bool = False

    @property
    def directory(self) -> Path:
        return OUTPUT / (self.arch if self.root == Path("/") else f"{self.arch}-sysroot")

    def size(self, full: int, small: int) -> int:
        return small if self.small else full

    def find(self, pattern: str) -> Path:
        found = sorted(self.root.glob(pattern))
        if not found:
            raise BenchError(f"{self.root / pattern} is missing")
        return found[-1]

    def program(self, name: str) -> Path:
        return self.find(f"usr/bin/{name}")

    def cc1(self) -> Path:
        return self.find(f"usr/lib/gcc/{self.arch}-linux-gnu/*/cc1")

    def compile(self, name: str, sources: list[str], *flags: str) -> Path:
        output = self.directory / name
        if is_stale(output, *PROGRAMS.rglob("*.[ch]")):
            self.directory.mkdir(parents=True, exist_ok=True)
            compiler = ["gcc" if self.arch == MACHINE else f"{self.arch}-linux-gnu-gcc"]
            if self.root != Path("/"):
                compiler.append(f"--sysroot={self.root}")
            if subprocess.run([*compiler, *CFLAGS, "-o", str(output), *sources, *flags],
                              cwd=PROGRAMS).returncode:
                raise BenchError(f"cannot build {output}")
        return output

    def c_program(self, name: str, *flags: str) -> Path:
        return self.compile(name, [f"{name}.c"], *flags)

    def kernels(self, name: str, *flags: str) -> Path:
        """Build a program that times itself: see kernel.h."""
        return self.compile(name, [f"{name}.c", "kernel.c"], *flags)

    def libbench(self) -> list[str]:
        """Build our own small library, and return the flags that link to it."""
        library = self.compile("libbench.so", ["libbench.c"], "-shared", "-fPIC",
                               "-fno-semantic-interposition", "-Wl,-soname,libbench.so")
        return [str(library), "-Wl,-rpath,$ORIGIN"]

    def wheel(self, requirement: str) -> Path:
        """Unpack a project's own build for this system's Python, and return its directory."""
        directory, tools = self.directory / requirement, OUTPUT / "venv"
        if not directory.exists():
            version = self.find("usr/bin/python3.*[0-9]").name.removeprefix("python")
            for step in ([sys.executable, "-m", "venv", str(tools)],
                         [f"{tools}/bin/pip", "install", "-q", "--only-binary=:all:",
                          f"--platform=manylinux2014_{self.arch}", f"--python-version={version}",
                          f"--target={directory}", requirement]):
                if subprocess.run(step, stdout=sys.stderr).returncode:
                    raise BenchError(f"cannot install {requirement}")
        return directory

    def input(self, generate: Callable[[int], str | bytes], size: int, suffix: str = "txt") -> Path:
        path = OUTPUT / f"{generate.__name__}-{size}.{suffix}"
        if is_stale(path, Path(generate.__code__.co_filename)):
            OUTPUT.mkdir(parents=True, exist_ok=True)
            partial = path.with_suffix(".partial")
            data = generate(size)
            partial.write_bytes(data.encode() if isinstance(data, str) else data)
            partial.rename(path)
        return path
