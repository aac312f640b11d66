# SPDX-License-Identifier: GPL-2.0-or-later
"""What random instruction sequences seldom reach, compared with the real CPU."""

import re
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


def test_unmasked_exceptions_trap(emulator):
    program = compile_c(emulator.scratch / "traps", Path(__file__).with_name("traps.c"), "-lm")
    result = emulator.same_as_direct(program)
    assert result.stdout.count("trapped") == 3 and "at the site 1" in result.stdout


@pytest.mark.not_in_vm
def test_only_the_switch_brings_back_helpers(emulator):
    program = compile_c(emulator.scratch / "estimates", "-static",
                        Path(__file__).with_name("estimates.c"), "-lm")
    helpers = {"rcpps_xmm", "divsd", "cvtss2sd", "shufps_xmm"}

    def called(*flags):
        log = emulator.run("-d", "op", *flags, program).stderr
        return helpers & set(re.findall(r"call (\w+)", log))

    assert called() == set()
    assert called("-disable-opt", "float,vector") == helpers
