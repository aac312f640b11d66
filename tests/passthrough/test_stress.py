# SPDX-License-Identifier: GPL-2.0-or-later
"""The short form of scripts/stress."""

import shlex

import pytest
from harness import ROOT

STRESS = ROOT / "scripts/stress"


@pytest.mark.parametrize("part", ["threads", "kills"])
def test_stress(emulator, part):
    threads, kills = (200, 30) if emulator.host == "x86_64" else (24, 4)
    result = emulator.direct(STRESS, part, "--emulator", shlex.quote(str(emulator.command)),
                             "--compiler", shlex.join(emulator.guest.compiler()),
                             "--seed", 1, "--seconds", 3, "--threads", threads, "--kills", kills)
    assert result.status == 0, result.stdout + result.stderr
    assert f"ok   {part}" in result.stdout


@pytest.mark.parametrize("emulator", ["x86_64"], indirect=True)
def test_emulation_does_not_pass_for_native(emulator):
    command = shlex.join([str(emulator.command), "-lid", "none"])
    result = emulator.direct(STRESS, "kills", "--emulator", command, "--kills", 1)
    assert result.status == 1
    assert "no native call into libsqlite3.so.0" in result.stdout
