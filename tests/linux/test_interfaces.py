# SPDX-License-Identifier: GPL-2.0-or-later
"""Each case of each program here behaves as it does when run directly."""

import re
from pathlib import Path

import pytest
from harness import Emulator

HERE = Path(__file__).parent
CASES = [f"{path.stem}:{name}" for path in sorted(HERE.glob("*.c"))
         for name in re.findall(r"^CASE\((\w+)\)", path.read_text(), re.MULTILINE)]

# These need no more of the kernel than qemu-aarch64 passes on.
NESTED = [case for case in CASES if re.match(
    r"seccomp|limits:(?!stack)|libraries:(under_a_filter|rest)|robust:thread|clone:clone3"
    r"|identity:(cpuinfo|program)|calls:processor", case)]


def compare(emulator, program, case):
    name, _, case = case.partition(":")
    native = ["libsqlite3.so.0", "libz.so.1"] if name == "libraries" else []
    result = emulator.same_as_direct(program(name), case, native=native)
    assert result.status == 0 and (result.stdout or case == "spawning")


@pytest.mark.parametrize("case", CASES)
def test_on_linux(on_linux, program, case):
    compare(on_linux, program, case)


@pytest.mark.parametrize("case", NESTED)
def test_nested_aarch64(tmp_path, program, case):
    compare(Emulator("aarch64", tmp_path), program, case)
