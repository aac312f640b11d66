# SPDX-License-Identifier: GPL-2.0-or-later
"""Runs the AArch64 build on arm64 kernels, each booted once for all the tests that use it."""

import shlex
import sys
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from armvm.machine import boot
from harness import ROOT, Emulator


@dataclass
class KernelEmulator(Emulator):
    kernel: str
    machine: Path

    @property
    def client(self):
        return [sys.executable, str(ROOT / "scripts/on-arm-kernel"), "--machine", str(self.machine)]

    @property
    def command(self):
        launcher = self.machine / "emulator"
        if not launcher.exists():
            launcher.write_text(f'#!/bin/sh\nexec {shlex.join(self.client)} -- "$@"\n')
            launcher.chmod(0o755)
        return launcher

    def bare(self, *command, **options):
        """Run an arm64 program."""
        return self.reported(*self.client, "--bare", "--", *command, **options)

    @property
    def page_size(self):
        return int(self.kernel.partition("k")[0]) << 10


class Machines(ExitStack):
    def __init__(self, writable):
        super().__init__()
        self.writable = writable
        self.booted = {}

    def emulator(self, kernel, scratch):
        if kernel not in self.booted:
            self.booted[kernel] = self.enter_context(
                boot(kernel, "neoverse-n1", 2, [self.writable]))
        return KernelEmulator("aarch64", scratch, kernel, self.booted[kernel].directory)
