# SPDX-License-Identifier: GPL-2.0-or-later
"""Csmith's random programs must compute what they do on the real CPU, or in stock QEMU."""

import shlex
from dataclasses import dataclass
from pathlib import Path

import pytest
from harness import ARM64, X86_64, run
from instructions.settings import FIRST_SEED, FLAGS, scaled

COMPILERS = ["gcc -O2", "clang -O2", "gcc -O0", "gcc -O3 -march=x86-64-v3", "gcc -Os",
             "clang -O3 -march=x86-64-v3", "gcc -O1"]
ARM64_COMPILERS = [f"{ARM64.tool('gcc')} {flags}" for flags in ("-O2", "-O0", "-Os", "-O3")] + [
    f"clang --target={ARM64.triplet} {flags}" for flags in ("-O2", "-O3 -mcpu=neoverse-n1", "-O1")]
SECOND_THREAD = Path(__file__).with_name("second-thread.c")
EVERY_VARIABLE = "1"  # the argument that prints a checksum after each


@dataclass
class Program:
    path: Path
    recipe: str
    expected: list[str]


def build(directory, seed, guest):
    """Return None for a program that never ends, as about one in eight does."""
    path = directory / f"csmith-{seed}"
    compilers = ARM64_COMPILERS if guest is ARM64 else COMPILERS
    steps = [["csmith", "--seed", seed, *["--float"] * (seed % 3 == 1), "--max-funcs", 5,
              "--output", f"{path}.c"],
             [*compilers[seed % len(compilers)].split(), "-w", "-static", "-I/usr/include/csmith",
              "-o", path, f"{path}.c", *[SECOND_THREAD] * (seed % 2), "-lm"]]
    for step in steps:
        result = run(step, cwd=directory)
        assert result.status == 0, result.stderr
    direct = run(["prlimit", "--cpu=1", *guest.oracle, path, EVERY_VARIABLE])
    recipe = "\n".join(shlex.join(map(str, step)) for step in steps)
    return None if direct.status else Program(path, recipe, direct.stdout.splitlines())


COUNTS = [14, pytest.param(500, marks=pytest.mark.long)]


def build_all(directory, count, guest):
    built = [build(directory, FIRST_SEED + 1 + n, guest) for n in range(scaled(count))]
    return [program for program in built if program]


@pytest.fixture(scope="module", params=COUNTS)
def programs(request, tmp_path_factory):
    return build_all(tmp_path_factory.mktemp("csmith"), request.param, X86_64)


def test_csmith(any_cpu, programs):
    check(any_cpu, programs)


@pytest.mark.parametrize("count", COUNTS)
def test_csmith_for_arm64(arm_guest, count):
    check(arm_guest, build_all(arm_guest.scratch, count, ARM64))


def check(emulator, programs):
    assert programs
    wrong = []
    for program in programs:
        result = emulator.run(*FLAGS, program.path, EVERY_VARIABLE)
        if (result.status, result.stdout.splitlines()) != (0, program.expected):
            lines = [*result.stdout.splitlines(), f"status {result.status}: {result.stderr}"]
            first = next((a, b) for a, b in zip([*program.expected, "the end"], lines, strict=False)
                         if a != b)
            wrong.append((program.path.stat().st_size, program.recipe, *first))
    if wrong:
        _, recipe, expected, actual = min(wrong)
        pytest.fail(f"{len(wrong)} of {len(programs)} programs differ. The smallest:\n{recipe}\n"
                    f"On the CPU: {expected}\nHere: {actual}", pytrace=False)
