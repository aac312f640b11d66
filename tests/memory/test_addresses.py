# SPDX-License-Identifier: GPL-2.0-or-later
"""On an arm64 kernel, the guest sees no address past x86-64's 47 bits."""

from pathlib import Path

import pytest
from harness import BUILD
from passthrough.building import passes

HERE = Path(__file__).parent
SONAME = "libwhereabouts.so.1"
STACK_LIMIT = "/bin/sh", "-c", 'ulimit -s 8192; exec "$@"', "-"


@pytest.fixture
def library(build, kernel):
    return build.library(kernel, HERE / "whereabouts.c")


@pytest.fixture
def addresses(program, library):
    return program("addresses.c", *library.link)


def assert_all_low(result):
    assert result.stdout == "38 are low; the stack may have 8388608\n" * 2
    assert result.status == 0


def test_cold_and_warm(kernel, library, addresses):
    for _ in range(2):
        result = passes(kernel, addresses, flags=("-tb-cache", "cache"), env=library.env,
                        native=[SONAME])
        assert_all_low(result)
    assert result.blocks("from_cache") > result.blocks("translated")


def test_static_build(kernel, addresses):
    assert_all_low(kernel.bare(BUILD / "aarch64/qemu-x86_64-static", addresses))


def test_bundle(kernel, library, addresses):
    made = kernel.bare(BUILD / "aarch64/qemu-lid", "bundle", "bundle",
                       env=library.env | {"QEMU_LID": library.lid})
    assert made.status == 0, made.stderr
    result = kernel.bare("bundle/bin/qemu-x86_64", addresses)
    assert_all_low(result)
    assert result.native(SONAME) == 4


def test_with_a_hard_stack_limit_only_the_c_library_stays_high(kernel, library, addresses):
    result = kernel.run(*STACK_LIMIT, addresses, env=library.env)
    assert result.status == 0 and result.native(SONAME) == 4
    assert [line for line in result.stdout.splitlines()
            if not line.startswith("libc: ") and "are low" not in line] == []


@pytest.mark.long
@pytest.mark.parametrize("sanitizer", ["address", "thread"])
def test_sanitizers(kernel, program, sanitizer):
    if "39bit" in kernel.kernel:
        pytest.skip("their shadow memory does not fit")
    options = dict.fromkeys(["ASAN_OPTIONS", "TSAN_OPTIONS"], "detect_leaks=0:symbolize=0")
    result = kernel.run(program("use-after-free.c", f"-fsanitize={sanitizer}", "-O0", "-w"),
                        env=options)
    assert "Sanitizer: heap-use-after-free" in result.stderr
