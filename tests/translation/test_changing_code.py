# SPDX-License-Identifier: GPL-2.0-or-later
"""A change of code is seen whoever makes it, and costs only what it must."""

import pytest
from harness import compile_c

EMULATED = ["-lid", "none"]


@pytest.fixture
def library(tmp_path):
    """The program leaves the function as it found it."""
    (tmp_path / "answer.c").write_text("int answer(void) { return 1; }")
    return compile_c(tmp_path / "answer.so", "-shared", "-fcf-protection=none",
                     tmp_path / "answer.c")


@pytest.mark.parametrize("flags", ["", "-disable-opt all", "-one-insn-per-tb"])
def test_every_writer_is_seen(emulator, program, library, flags):
    result = emulator.same_as_direct(program("writers"), library, flags=[*EMULATED, *flags.split()])
    assert result.stdout.endswith("released 0x7\n")


def test_every_writer_is_seen_with_a_warm_cache(emulator, program, library):
    cache = emulator.scratch / "cache"
    for _ in range(2):
        result = emulator.same_as_direct(program("writers"), library, flags=["-tb-cache", cache])
        assert emulator.direct("flock", cache, "true").status == 0
    assert result.blocks("from_cache") > 0


@pytest.mark.parametrize("way", ["writable", "protected"])
def test_rewriting_one_function_spares_its_neighbours(emulator, program, way):
    """The program rewrites one of 100 functions 100 times, and calls them all each time."""
    def translated(*flags):
        return emulator.same_as_direct(program("neighbours", "-static"), way,
                                       flags=[*EMULATED, *flags]).blocks("translated")

    assert translated() < 2500 and translated("-disable-opt", "busy-pages") > 10_000
