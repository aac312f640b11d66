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


def compile_c(output, *arguments, compiler=None):
    """Build a program or library for the guest, unless `compiler` says otherwise."""
    if compiler is None:
        compiler = ["g++" if any(str(word).endswith(".cc") for word in arguments) else "gcc"]
    result = run([*compiler, "-O2", "-Wall", "-Werror", "-o", output, *arguments])
    assert result.status == 0, result.stderr
    return output


@dataclass
class Emulator:
    """One build of the emulator, with a scratch directory as its home and working directory."""

    host: str
    scratch: Path
    page_size = 4096

    @property
    def command(self):
        return ROOT / "scripts/on-aarch64" if self.host == "aarch64" else BUILD / "qemu-x86_64"

    @property
    def host_compiler(self):
        if self.host == "aarch64":
            return ["aarch64-linux-gnu-gcc", f"--sysroot={AARCH64_SYSROOT}"]
        return ["gcc"]

    def direct(self, *command, cwd=None, env=None, stdin=""):
        home = {"HOME": self.scratch, "XDG_CACHE_HOME": None, "XDG_CONFIG_HOME": None}
        return run(command, cwd=cwd or self.scratch, env=home | (env or {}), stdin=stdin)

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
        """Assert that a program behaves as on hardware, and calls each of `native` natively."""
        expected = self.direct(*program, **options)
        actual = self.run(*flags, *program, **options)
        assert actual.outcome == expected.outcome
        for soname in native:
            assert actual.native(soname) > 0, actual.libraries(soname)
        return actual
