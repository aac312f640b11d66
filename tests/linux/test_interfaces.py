# SPDX-License-Identifier: GPL-2.0-or-later
"""Each case of each program here behaves as it does when run directly."""

import re
from pathlib import Path

import pytest
from harness import ARM64, Emulator
from passthrough.building import assert_native

HERE = Path(__file__).parent


def cases(prefix):
    return [f"{path.stem}:{name}" for path in sorted(HERE.glob("*.c"))
            for name in re.findall(rf"^{prefix}CASE\((\w+)\)", path.read_text(), re.MULTILINE)]


CASES = cases("") + cases("X86_")

# These show registers or numbers, so only an arm64 kernel can say what is right.
OF_ARM64 = cases("ARM_") + [case for case in cases("") if re.match(
    r"ptrace:|seccomp:precedence|identity:cpuinfo", case)]

# These need no more of the kernel than qemu-aarch64 passes on.
NESTED = [case for case in CASES if re.match(
    r"seccomp|limits:(?!stack)|libraries:(under_a_filter|rest)|robust:thread|clone:clone3"
    r"|identity:(cpuinfo|program)|calls:processor", case)]


def compare(emulator, program, case, expected=None):
    name, _, case = case.partition(":")
    expected = expected or emulator.direct(program(name), case)
    result = emulator.run(program(name, emulator.guest), case)
    assert result.outcome == expected.outcome
    assert_native(result, ["libsqlite3.so.0", "libz.so.1"] if name == "libraries" else [])
    assert result.status == 0 and (result.stdout or case == "spawning")


@pytest.mark.parametrize("case", CASES)
def test_on_linux(on_linux, program, case):
    compare(on_linux, program, case)


@pytest.mark.parametrize("case", NESTED)
def test_nested_aarch64(tmp_path, program, case):
    compare(Emulator("aarch64", tmp_path), program, case)


@pytest.mark.parametrize("case", [case for case in cases("") if case not in OF_ARM64])
def test_arm_guest(arm_guest, program, case):
    compare(arm_guest, program, case)


@pytest.mark.parametrize("case", OF_ARM64)
def test_arm_guest_against_its_kernel(arm_guest, machines, program, case):
    name, _, step = case.partition(":")
    static = program(name, ARM64, "-static")
    compare(arm_guest, lambda *_: static, case,
            machines.emulator("4k", arm_guest.scratch).bare(static, step))
