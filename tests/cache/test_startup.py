# SPDX-License-Identifier: GPL-2.0-or-later
"""What the emulator leaves out of its start is there when it is needed."""

import re

from cache.support import HERE


def test_disassembler_is_loaded_only_for_a_log(local_cache, static_guest):
    run = local_cache.emulator.run
    assert "libcapstone" not in run(static_guest, env={"LD_DEBUG": "files"}).stderr
    log = run("-d", "in_asm", static_guest).stderr
    assert re.search(r"IN: _start\n0x\w+: .* (xorl|nop)", log)


def test_lone_thread_frees_what_rcu_defers(local_cache, machine):
    program = machine.compile(local_cache.scratch / "remap", HERE / "remap.c")
    result = local_cache.emulator.run(program)
    threads, growth_in_kib = map(int, result.stdout.split())
    assert threads == 1
    assert growth_in_kib < 2000  # a leak would be about 10,000
