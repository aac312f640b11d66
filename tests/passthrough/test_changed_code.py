# SPDX-License-Identifier: GPL-2.0-or-later
"""Programs that write over a native library's code, or map it anew."""

import pytest
from cache.support import wait_for_writers
from passthrough.building import MATH, passes

TALLY = "libtally.so.1"


@pytest.fixture
def tally(build, emulator):
    return build.library(emulator, "tally.c", guest=["-DKNOWN_CODE"])


@pytest.fixture
def hooks(build, tally):
    return build.program("hooks.c", *tally.link, "-fno-builtin", "-lm", "-Wl,-z,now")


@pytest.mark.parametrize("writer", ["store", "mapping", "proc"])
def test_hooks_are_obeyed(emulator, hooks, tally, writer):
    # Stock QEMU misses writes through /proc, so only ours is told to make them.
    own = writer == "proc" and emulator.guest.is_foreign
    result = passes(emulator, hooks, native=[TALLY, MATH],
                    flags=["-E", f"WRITER={writer}"],
                    env=tally.env | {"WRITER": "store" if own else writer})
    assert result.stdout.count(" = 42\n") == 4 and "hits = 6" in result.stdout


def test_hooks_with_a_warm_cache(emulator, hooks, tally):
    for _ in range(2):
        result = passes(emulator, hooks, native=[TALLY, MATH], env=tally.env,
                        flags=["-tb-cache", emulator.scratch / "cache"])
        wait_for_writers(emulator.scratch / "cache")
    assert result.blocks("from_cache") > 0


def test_hook_cannot_enter_the_guests_copy(emulator, hooks, tally):
    result = emulator.run(hooks, "past_the_prologue", env=tally.env)
    assert result.status == 1 and "tally_add_twice:" not in result.stdout
    assert f"has changed tally_add_twice of {TALLY}" in result.stderr


def test_text_is_mapped_again(emulator, build, tally):
    result = passes(emulator, build.program("remap.c"), tally.guest, native=[TALLY], env=tally.env)
    assert result.native(TALLY) >= 20
