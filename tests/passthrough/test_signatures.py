# SPDX-License-Identifier: GPL-2.0-or-later
"""Arguments and results of every shape cross unchanged, in calls and in callbacks."""

import pytest
from passthrough.building import passes
from passthrough.signatures import generate

SIGNATURES = 150
SONAME = "librandom.so.1"


@pytest.mark.parametrize("seed", [
    1, *(pytest.param(seed, marks=pytest.mark.long) for seed in range(2, 12)),
])
def test_random_signatures(emulator, build, tmp_path, seed):
    generate(tmp_path, seed, SIGNATURES)
    flags = "-Og", "-Wno-psabi", "-Wno-maybe-uninitialized"
    library = build.library(emulator, tmp_path / "random.c", *flags)
    program = build.program(tmp_path / "main.c", *flags, *library.link)
    result = passes(emulator, program, native=[SONAME], env=library.env)
    assert result.native(SONAME) == 4 * SIGNATURES
    assert result.native(SONAME, "callbacks") == SIGNATURES
