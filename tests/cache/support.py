# SPDX-License-Identifier: GPL-2.0-or-later
"""Runs the emulator with a cache of its own, and reads what the cache decided."""

import fcntl
import json
import os
import re
from dataclasses import dataclass
from pathlib import Path

import pytest
from harness import BUILD, Emulator, compile_c

HERE = Path(__file__).parent
TOOL = BUILD / "qemu-lid"
NOBODY = 65534
# So that two builds differ in nothing but their code.
FIXED_BUILD_ID = "-Wl,--build-id=0x0123456789abcdef"

needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="needs files of two users")


def build_guest(machine, output, *flags):
    return machine.compile(output, HERE / "guest.c", "-pthread", FIXED_BUILD_ID, *flags)


def build_plugin(machine, output, value, *flags, compiler=None):
    return compile_c(output, HERE / "plugin.c", "-shared", "-fPIC", f"-DVALUE={value}",
                     FIXED_BUILD_ID, *flags, compiler=compiler, guest=machine)


def wait_for_writers(directory):
    """Writers hold a shared lock on the directory."""
    if directory.is_dir():
        descriptor = os.open(directory, os.O_RDONLY)
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        os.close(descriptor)


@dataclass
class Cache:
    emulator: Emulator
    log: str = ""  # of the last run

    @property
    def scratch(self):
        return self.emulator.scratch

    @property
    def directory(self):
        return self.scratch / "cache"

    @property
    def flags(self):
        return ["-tb-cache", self.directory, "-tb-cache-system", "off"]

    @property
    def images(self):
        return sorted(self.directory.glob("*.tbc"))

    def run(self, *program, flags=(), command=None, wait=True, **options):
        """Later flags override ours. `command` replaces the emulator's."""
        log = self.scratch / "log"
        log.write_text("")
        result = self.emulator.reported(
            *command or [self.emulator.command], *self.flags, "-d", "tbcache", "-D", log, *flags,
            *program, **options)
        if wait:
            wait_for_writers(self.directory)
        self.log = log.read_text()
        return result

    def check(self, *program, **options):
        """Assert that the program behaves as on hardware."""
        result = self.run(*program, **options)
        assert result.outcome == self.emulator.expected(*program).outcome, self.log
        assert result.status == 0
        return result

    def warm(self, *program, **options):
        """Run it twice, and assert that the second run finds its code."""
        cold = self.check(*program, **options)
        warm = self.check(*program, **options)
        assert self.hit(program[0]), self.log
        assert warm.blocks("from_cache") > 0
        return cold, warm

    def hit(self, name):
        """Return the file from which the last run took an object's code, or None."""
        match = re.search(rf"{re.escape(str(name))}: hit: (\S+):", self.log)
        return match and Path(match[1])

    def said(self, name, text):
        return any(f"{name}: " in line and text in line for line in self.log.splitlines())

    def tool(self, *arguments, **options):
        return self.emulator.direct(TOOL, "cache", "--dir", self.directory, *arguments, **options)

    def ask(self, *arguments):
        result = self.tool("--json", *arguments)
        assert result.status == 0, result.stdout + result.stderr
        return json.loads(result.stdout)
