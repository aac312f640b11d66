# SPDX-License-Identifier: GPL-2.0-or-later
"""The unit tests of lid/, under ASan and UBSan, for each size of host page."""

from harness import BUILD, run


def test_runtime():
    built = run(["ninja", "-C", BUILD, "unit-runtime"])
    assert built.status == 0, built.stdout
    for page_size in 4096, 16384, 65536:
        # Calls switch stacks, and an abandoned one holds the only pointer to its memory.
        result = run([BUILD / "unit-runtime"], env={
            "HOST_PAGE_SIZE": page_size,
            "ASAN_OPTIONS": "detect_leaks=0:detect_stack_use_after_return=0"})
        assert result.status == 0, result.stdout + result.stderr
        assert "ok 7 " in result.stdout
