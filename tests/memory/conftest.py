# SPDX-License-Identifier: GPL-2.0-or-later
"""Builds the programs of this directory, and gives the x86-64 build larger pages."""

from dataclasses import dataclass
from pathlib import Path

import pytest
from harness import Emulator
from passthrough.building import Builder

HERE = Path(__file__).parent


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    return Builder(tmp_path_factory.mktemp("memory"))


@pytest.fixture
def program(build):
    return lambda name, *flags: build.program(HERE / name, "-pthread", *flags)


@dataclass
class LargePageEmulator(Emulator):
    preload: Path

    def run(self, *arguments, **options):
        launcher = "/lib64/ld-linux-x86-64.so.2", "--preload", self.preload
        for_children = [flag for word in launcher for flag in ("-launcher", word)]
        return self.reported(*launcher, self.command, *for_children, "-lid", "none", *arguments,
                             **options)


@pytest.fixture(params=[16, 64], ids="{}k".format)
def simulated(request, build, tmp_path):
    """The x86-64 build, made to believe in larger pages."""
    return LargePageEmulator("x86_64", tmp_path, build.shared(
        "large-pages.so", HERE / "large-pages.c", f"-DPAGE={request.param << 10}"))
