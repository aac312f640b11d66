# SPDX-License-Identifier: GPL-2.0-or-later
"""The arm64 guest on CPUs other than the default."""

from pathlib import Path

import pytest


@pytest.mark.parametrize("cpu", ["max", "neoverse-v1,sve=off", "cortex-a53"])
def test_unaligned_accesses_in_threads(arm_guest, cpu):
    """With LSE2 they are atomic within 16 bytes, which takes a helper."""
    program = arm_guest.guest.compile(arm_guest.scratch / "program",
                                      Path(__file__).with_name("unaligned-in-threads.c"))
    assert arm_guest.same_as_direct(program, flags=["-cpu", cpu]).stdout
