# SPDX-License-Identifier: GPL-2.0-or-later
"""No bytes make the translator fail, and undefined ones give SIGILL."""

import re

import pytest

EMULATED = ["-lid", "none"]
# SSE4a, SHA, VAES, VPCLMULQDQ and CMPccXADD, which QEMU has and the real CPU may lack.
OPTIONAL = re.compile(r"(66|f2)(48|f2)?0f7[89]|(66)?f[23](48)?0f2b|(4.|67)?0f3(8c[89a-d]|acc)"
                      r"|c4e2.[5d]d[c-f]|c4e3.[5d]44|c4e2.[19]e")
# QEMU lacks GFNI, INVPCID, MOVDIRI, MOVDIR64B and many newer VEX encodings.
MISSING = re.compile(r"66(48)?0f3(882|8cf|8f8|ac[ef])|(4.|67)?0f38f9|c4")
STEPS = [pytest.param(7, id="sample"), pytest.param(1, id="all", marks=pytest.mark.long)]


def flags_for(switches):
    return [*EMULATED, *switches.split()]


@pytest.mark.parametrize("step", STEPS)
@pytest.mark.parametrize("switches", ["", "-disable-opt integer,float,vector"])
def test_bytes_that_never_run(emulator, program, switches, step):
    result = emulator.same_as_direct(program("encodings", "-static"), "skip", step,
                                     flags=flags_for(switches))
    assert int(result.stdout.removeprefix("skipped ")) > 100_000 // step


@pytest.mark.parametrize("step", STEPS)
@pytest.mark.parametrize("switches", ["", "-disable-opt all"])
def test_undefined_vector_encodings(emulator, program, switches, step):
    command = program("encodings", "-static"), "run", step
    hardware, emulated = emulator.direct(*command), emulator.run(*flags_for(switches), *command)
    assert (hardware.status, emulated.status, emulated.stderr) == (0, 0, "")
    accepted = set(emulated.stdout.split())
    assert len(accepted) > 4000 // step
    defined = set(hardware.stdout.split())
    assert sorted(code for code in accepted - defined if not OPTIONAL.match(code)) == []
    assert sorted(code for code in defined - accepted if not MISSING.match(code)) == []
