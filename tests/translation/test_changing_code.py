# SPDX-License-Identifier: GPL-2.0-or-later
"""A change of code is seen whoever makes it, and costs only what it must."""

import pytest
from harness import compile_c

EMULATED = ["-lid", "none"]


@pytest.fixture
def libraries(emulator, tmp_path):
    """The program rewrites one, and leaves it as it found it."""
    if emulator.page_size > 4096:
        return []  # It would be a copy of its file: see docs/limits.md.
    (tmp_path / "answer.c").write_text("int answer(void) { return 1; }")
    return [compile_c(tmp_path / "answer.so", "-shared", "-fcf-protection=none",
                      tmp_path / "answer.c")]


@pytest.mark.parametrize("flags", ["", "-disable-opt all", "-one-insn-per-tb"])
def test_every_writer_is_seen(emulator, program, libraries, flags):
    result = emulator.same_as_direct(program("writers"), *libraries,
                                     flags=[*EMULATED, *flags.split()])
    assert result.stdout.endswith("released 0x7\n")


def test_every_writer_is_seen_with_a_warm_cache(emulator, program, libraries):
    cache = emulator.scratch / "cache"
    for _ in range(2):
        result = emulator.same_as_direct(program("writers"), *libraries,
                                         flags=["-tb-cache", cache])
        assert emulator.direct("flock", cache, "true").status == 0
    assert result.blocks("from_cache") > 0


@pytest.mark.parametrize("way", ["writable", "protected"])
def test_rewriting_one_function_spares_its_neighbours(emulator, program, way):
    """The program rewrites one of 100 functions 100 times, and calls them all each time."""
    def translated(*flags):
        return emulator.same_as_direct(program("neighbours", "-static"), way,
                                       flags=[*EMULATED, *flags]).blocks("translated")

    assert translated() < 4000 and translated("-disable-opt", "busy-pages") > 10_000
