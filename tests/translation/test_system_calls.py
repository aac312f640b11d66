# SPDX-License-Identifier: GPL-2.0-or-later
"""A system call that is made from generated code behaves as any other."""

import pytest


@pytest.mark.parametrize("flags", ["", "-tb-size 1", "-disable-opt syscalls"])
def test_state_signals_and_other_threads(emulator, program, flags):
    result = emulator.same_as_direct(program("system-calls", "-static", "-Wno-unused-result"),
                                     flags=flags.split())
    assert result.stdout.count("changed by a thread: 3") == 2
    assert "changed by read: 2" in result.stdout
