# SPDX-License-Identifier: GPL-2.0-or-later
"""Csmith's random programs must compute what they do on the real CPU."""

import shlex
from dataclasses import dataclass
from pathlib import Path

import pytest
from harness import run
from instructions.settings import FIRST_SEED, FLAGS, scaled

COMPILERS = ["gcc -O2", "clang -O2", "gcc -O0", "gcc -O3 -march=x86-64-v3", "gcc -Os",
             "clang -O3 -march=x86-64-v3", "gcc -O1"]
SECOND_THREAD = Path(__file__).with_name("second-thread.c")
EVERY_VARIABLE = "1"  # the argument that prints a checksum after each


@dataclass
class Program:
    path: Path
    recipe: str
    expected: list[str]


def build(directory, seed):
    """Return None for a program that never ends, as about one in eight does."""
    path = directory / f"csmith-{seed}"
    steps = [["csmith", "--seed", seed, *["--float"] * (seed % 3 == 1), "--max-funcs", 5,
              "--output", f"{path}.c"],
             [*COMPILERS[seed % len(COMPILERS)].split(), "-w", "-static", "-I/usr/include/csmith",
              "-o", path, f"{path}.c", *[SECOND_THREAD] * (seed % 2), "-lm"]]
    for step in steps:
        result = run(step, cwd=directory)
        assert result.status == 0, result.stderr
    direct = run(["prlimit", "--cpu=1", path, EVERY_VARIABLE])
    recipe = "\n".join(shlex.join(map(str, step)) for step in steps)
    return None if direct.status else Program(path, recipe, direct.stdout.splitlines())


@pytest.fixture(scope="module", params=[14, pytest.param(500, marks=pytest.mark.long)])
def programs(request, tmp_path_factory):
    directory = tmp_path_factory.mktemp("csmith")
    built = [build(directory, FIRST_SEED + 1 + n) for n in range(scaled(request.param))]
    return [program for program in built if program]


def test_csmith(any_cpu, programs):
    assert programs
    wrong = []
    for program in programs:
        result = any_cpu.run(*FLAGS, program.path, EVERY_VARIABLE)
        if (result.status, result.stdout.splitlines()) != (0, program.expected):
            lines = [*result.stdout.splitlines(), f"status {result.status}: {result.stderr}"]
            first = next((a, b) for a, b in zip([*program.expected, "the end"], lines, strict=False)
                         if a != b)
            wrong.append((program.path.stat().st_size, program.recipe, *first))
    if wrong:
        _, recipe, expected, actual = min(wrong)
        pytest.fail(f"{len(wrong)} of {len(programs)} programs differ. The smallest:\n{recipe}\n"
                    f"On the CPU: {expected}\nHere: {actual}", pytrace=False)
