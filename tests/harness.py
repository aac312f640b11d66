# SPDX-License-Identifier: GPL-2.0-or-later
"""Runs programs directly and under each build of the emulator."""

import json
import os
import signal
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD = Path(os.environ.get("LID_BUILD", ROOT / "build"))
LIDC = BUILD / "lidc"
STOCK = BUILD / "stock/qemu-x86_64"
AARCH64_SYSROOT = BUILD / "sysroot-aarch64"
GUEST_ROOT = BUILD / "guest-root"
HANG_SECONDS = 600  # only ends a hang: no test depends on speed


@dataclass
class Result:
    status: int  # negative for a signal
    stdout: str
    stderr: str
    reports: list = field(default_factory=list)  # one for each process

    @property
    def outcome(self):
        return self.status, self.stdout, self.stderr

    def libraries(self, soname):
        return [library for report in self.reports for library in report["libraries"]
                if library["soname"] == soname]

    def native(self, soname, counter="calls"):
        return sum(library[counter] for library in self.libraries(soname)
                   if library["mode"] == "native")

    def blocks(self, counter):
        return sum(report["blocks"][counter] for report in self.reports)


def run(command, *, cwd=None, env=None, stdin=""):
    """Run a command in a clean environment, to which `env` adds. None removes a variable."""
    base = {name: value for name, value in os.environ.items() if not name.startswith("QEMU_")}
    base |= {"LC_ALL": "C", "TZ": "UTC", "PYTHONDONTWRITEBYTECODE": "1"} | (env or {})
    with subprocess.Popen(
            [str(word) for word in command], cwd=cwd, start_new_session=True,
            env={name: str(value) for name, value in base.items() if value is not None},
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
            encoding="utf-8", errors="backslashreplace") as process:
        try:
            stdout, stderr = process.communicate(stdin, HANG_SECONDS)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            raise
    return Result(process.returncode, stdout, stderr)


@dataclass(frozen=True)
class Guest:
    """An architecture whose programs the tests build and run."""

    name: str  # as in qemu-NAME
    root: Path  # of its system's files
    tool_prefix: str = ""
    oracle: tuple = ()  # what runs its programs in place of hardware

    @property
    def is_foreign(self):
        return self.root != Path("/")

    @property
    def triplet(self):
        return f"{self.name}-linux-gnu"

    @property
    def environment(self):
        """Gives the emulator, its tools and the oracle the sysroot."""
        return {"QEMU_LD_PREFIX": self.root} if self.is_foreign else {}

    def system(self, path):
        """Name one of the system's files, such as /usr/bin/perl."""
        return self.root / str(path).lstrip("/")

    def tool(self, name):
        """Name one of the binutils, such as strip."""
        return self.tool_prefix + name

    def compiler(self, driver="gcc"):
        return [self.tool(driver), *([f"--sysroot={self.root}"] if self.is_foreign else [])]

    def compile(self, output, *arguments):
        return compile_c(output, *arguments, guest=self)


X86_64 = Guest("x86_64", Path("/"))
ARM64 = Guest("aarch64", GUEST_ROOT, "aarch64-linux-gnu-",
              (BUILD / "outer/qemu-aarch64", "-cpu", "neoverse-n1"))


def compile_c(output, *arguments, compiler=None, guest=X86_64):
    """Build a program or library for the guest, unless `compiler` says otherwise."""
    if compiler is None:
        is_cxx = any(str(word).endswith(".cc") for word in arguments)
        compiler = guest.compiler("g++" if is_cxx else "gcc")
    result = run([*compiler, "-O2", "-Wall", "-Werror", "-o", output, *arguments])
    assert result.status == 0, result.stderr
    return output


@dataclass
class Emulator:
    """One build of the emulator, with a scratch directory as its home and working directory."""

    host: str
    scratch: Path
    guest: Guest = field(default=X86_64, kw_only=True)
    page_size = 4096

    @property
    def command(self):
        if self.host == "aarch64":
            return ROOT / "scripts/on-aarch64"
        return BUILD / f"qemu-{self.guest.name}"

    @property
    def host_compiler(self):
        if self.host == "aarch64":
            return ["aarch64-linux-gnu-gcc", f"--sysroot={AARCH64_SYSROOT}"]
        return ["gcc"]

    def direct(self, *command, cwd=None, env=None, stdin=""):
        """Run a program of this machine's."""
        home = {"HOME": self.scratch, "XDG_CACHE_HOME": None, "XDG_CONFIG_HOME": None}
        return run(command, cwd=cwd or self.scratch, stdin=stdin,
                   env=home | self.guest.environment | (env or {}))

    def expected(self, *program, **options):
        """Run a guest's program directly, or else under stock QEMU, which cannot exec another."""
        return self.direct(*self.guest.oracle, *program, **options)

    def reported(self, *command, env=None, **options):
        """Run a command that starts emulators, and collect their reports."""
        report = self.scratch / ".report"
        report.unlink(missing_ok=True)
        settings = {"QEMU_REPORT": report, "QEMU_TB_CACHE": "off"}
        result = self.direct(*command, env=settings | (env or {}), **options)
        if report.exists():
            result.reports = [json.loads(line) for line in report.read_text().splitlines()]
        return result

    def run(self, *arguments, **options):
        """Run the emulator. The translation cache is off unless the arguments turn it on."""
        return self.reported(self.command, *arguments, **options)

    def same_as_direct(self, *program, flags=(), native=(), **options):
        """Assert that a program behaves as expected, and calls each of `native` natively."""
        expected = self.expected(*program, **options)
        actual = self.run(*flags, *program, **options)
        assert actual.outcome == expected.outcome
        for soname in native:
            assert actual.native(soname) > 0, actual.libraries(soname)
        return actual
