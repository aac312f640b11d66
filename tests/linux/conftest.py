# SPDX-License-Identifier: GPL-2.0-or-later
"""Builds the programs of this directory, and gives them a real kernel for each build."""

from pathlib import Path

import pytest
from harness import ARM64, X86_64, Emulator
from passthrough.building import Builder

HERE = Path(__file__).parent
LIBRARIES = {"libraries": ("-lsqlite3", "-lz")}


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    return Builder(tmp_path_factory.mktemp("linux"))


@pytest.fixture
def program(build):
    return lambda name, guest=X86_64, *flags: build.program(
        HERE / f"{name}.c", "-pthread", *flags, *LIBRARIES.get(name, ()), compiler=guest.compiler())


@pytest.fixture(params=["x86_64", "arm64"])
def on_linux(request, tmp_path, machines):
    """Each build on a kernel of its own kind. The nested one has only what QEMU offers."""
    if request.param == "x86_64":
        return Emulator("x86_64", tmp_path)
    if request.param == "arm_guest":
        return Emulator("x86_64", tmp_path, guest=ARM64)
    return machines.emulator(request.config.getoption("--arm-kernel") or "4k", tmp_path)
