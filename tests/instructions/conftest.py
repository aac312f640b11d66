# SPDX-License-Identifier: GPL-2.0-or-later
"""The hosts that differential tests run on."""

import pytest
from harness import Emulator

# The least that is supported; one with LSE2, LRCPC2 and FlagM; and one with FEAT_AFP too.
OUTER_CPUS = "cortex-a72", "neoverse-v1", "max"


@pytest.fixture(params=["x86_64", *(f"aarch64-{cpu}" for cpu in OUTER_CPUS)])
def any_cpu(request, tmp_path, monkeypatch):
    """Runs the test on this host, and nested on each of the outer CPUs. Pick one with -k."""
    host, _, cpu = request.param.partition("-")
    monkeypatch.setenv("LID_OUTER_CPU", cpu)
    return Emulator(host, tmp_path)
