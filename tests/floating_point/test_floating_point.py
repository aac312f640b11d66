# SPDX-License-Identifier: GPL-2.0-or-later
"""What random instruction sequences seldom reach, compared with the real CPU."""

from pathlib import Path

import pytest
from harness import compile_c


@pytest.mark.parametrize("flags", [[], ["-disable-opt", "float,vector"]], ids=["inline", "helpers"])
@pytest.mark.parametrize("name", ["boundaries", "environment", "estimates"])
def test_same_as_hardware(emulator, name, flags):
    program = compile_c(emulator.scratch / name, "-static", "-pthread",
                        Path(__file__).with_name(f"{name}.c"), "-lm")
    result = emulator.same_as_direct(program, flags=flags)
    assert result.status == 0 and result.stdout
