# SPDX-License-Identifier: GPL-2.0-or-later
"""Regions on an x86-64 host. tests/instructions covers their instructions."""

from pathlib import Path

import pytest
from harness import Emulator

LEVEL_3 = {"abm", "avx2", "bmi1", "bmi2", "fma", "lahf_lm", "movbe", "popcnt"}


@pytest.mark.skipif(not LEVEL_3 <= set(Path("/proc/cpuinfo").read_text().split()),
                    reason="this CPU gets no regions")
def test_regions_run_and_the_x87_is_the_hosts(tmp_path, program):
    """TCG's x87 never traps, so this also fails if regions are off."""
    guest = program("x86-host", "-Wl,--no-as-needed", "-lm")
    assert "x87 trap 1" in Emulator("x86_64", tmp_path).same_as_direct(guest).stdout
